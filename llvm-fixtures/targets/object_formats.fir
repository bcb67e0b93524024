// Comdats exist only in some object formats, and Mach-O puts an underscore before each symbol.
// RUN-COMDAT: compile --target x86_64-pc-windows-msvc
// RUN-COMDAT: compile --target wasm32-wasip1
// RUN-PLAIN: compile --target arm64-apple-darwin
// RUN-PLAIN: compile --target powerpc64-ibm-aix
// RUN-MACHO: compile --target arm64-apple-darwin --emit asm
// COMDAT: @shared = linkonce_odr constant i32 7, comdat, align 4
// PLAIN: @shared = linkonce_odr constant i32 7, align 4
// MACHO: _user_:
// MACHO: .weak_definition _shared
fir.global linkonce_odr @shared(7 : i32) constant : i32
func.func @_QPuser() -> !fir.ref<i32> {
  %0 = fir.address_of(@shared) : !fir.ref<i32>
  return %0 : !fir.ref<i32>
}
