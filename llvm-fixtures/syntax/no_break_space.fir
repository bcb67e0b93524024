// REFUSE: opt
// CHECK: no_break_space.fir:[[@LINE+1]]:7: error: expected `{`, found `\u{a0}`
module {
}
