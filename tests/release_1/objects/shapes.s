	.file	"-"
	.text
	.globl	_QMshapesParea
	.p2align	4
	.type	_QMshapesParea,@function
_QMshapesParea:
	movq	(%rdi), %rax
	movl	(%rax), %eax
	imull	%eax, %eax
	retq
.Lfunc_end0:
	.size	_QMshapesParea, .Lfunc_end0-_QMshapesParea

	.globl	_QMshapesPdoubled_area
	.p2align	4
	.type	_QMshapesPdoubled_area,@function
_QMshapesPdoubled_area:
	.cfi_startproc
	pushq	%rax
	.cfi_def_cfa_offset 16
	movq	_QMshapesEcalls@GOTPCREL(%rip), %rax
	incl	(%rax)
	movq	24(%rdi), %rax
	movq	(%rax), %rax
	callq	*(%rax)
	addl	%eax, %eax
	popq	%rcx
	.cfi_def_cfa_offset 8
	retq
.Lfunc_end1:
	.size	_QMshapesPdoubled_area, .Lfunc_end1-_QMshapesPdoubled_area
	.cfi_endproc

	.globl	_QMshapesPcreate
	.p2align	4
	.type	_QMshapesPcreate,@function
_QMshapesPcreate:
	.cfi_startproc
	pushq	%rbx
	.cfi_def_cfa_offset 16
	subq	$16, %rsp
	.cfi_def_cfa_offset 32
	.cfi_offset %rbx, -16
	movq	%rdi, %rbx
	cmpq	$0, (%rdi)
	je	.LBB2_2
	movq	_QMshapesEXdtXsquare@GOTPCREL(%rip), %rsi
	movq	_QQclX2F7374616E6461726420696E70757400@GOTPCREL(%rip), %r8
	movq	%rbx, %rdi
	xorl	%edx, %edx
	xorl	%ecx, %ecx
	movl	$27, %r9d
	callq	_FortranAAllocatableDeallocatePolymorphic@PLT
.LBB2_2:
	movq	_QMshapesEXdtXsquare@GOTPCREL(%rip), %rsi
	movq	%rbx, %rdi
	xorl	%edx, %edx
	xorl	%ecx, %ecx
	callq	_FortranAAllocatableInitDerivedForAllocate@PLT
	movq	$0, (%rsp)
	movq	_QQclX2F7374616E6461726420696E70757400@GOTPCREL(%rip), %r8
	movq	%rbx, %rdi
	movq	$-1, %rsi
	xorl	%edx, %edx
	xorl	%ecx, %ecx
	movl	$29, %r9d
	callq	_FortranAAllocatableAllocate@PLT
	addq	$16, %rsp
	.cfi_def_cfa_offset 16
	popq	%rbx
	.cfi_def_cfa_offset 8
	retq
.Lfunc_end2:
	.size	_QMshapesPcreate, .Lfunc_end2-_QMshapesPcreate
	.cfi_endproc

	.globl	scaled
	.p2align	4
	.type	scaled,@function
scaled:
	cvtsi2sd	%esi, %xmm1
	mulsd	%xmm1, %xmm0
	leal	1(%rdi), %eax
	retq
.Lfunc_end3:
	.size	scaled, .Lfunc_end3-scaled

	.globl	_QMshapesPlabel
	.p2align	4
	.type	_QMshapesPlabel,@function
_QMshapesPlabel:
	movq	%rdi, %rax
	movq	(%rcx), %rsi
	movq	40(%rcx), %rcx
	movl	(%rsi,%rcx), %ecx
	movzbl	-1(%rdx,%r8), %edx
	shll	$8, %ecx
	addl	%edx, %ecx
	addl	$12288, %ecx
	movw	%cx, (%rdi)
	movw	$8224, 2(%rdi)
	movl	$4, %edx
	retq
.Lfunc_end4:
	.size	_QMshapesPlabel, .Lfunc_end4-_QMshapesPlabel

	.type	settings_,@object
	.data
	.globl	settings_
	.p2align	3, 0x0
settings_:
	.quad	0x3ff0000000000000
	.quad	0x4000000000000000
	.quad	0x4010000000000000
	.quad	7
	.size	settings_, 32

	.type	_QMshapesEcalls,@object
	.globl	_QMshapesEcalls
	.p2align	2, 0x0
_QMshapesEcalls:
	.long	10
	.size	_QMshapesEcalls, 4

	.type	_QMshapesEXdtXsquare,@object
	.section	.data.rel.ro._QMshapesEXdtXsquare,"awG",@progbits,_QMshapesEXdtXsquare,comdat
	.weak	_QMshapesEXdtXsquare
	.p2align	3, 0x0
_QMshapesEXdtXsquare:
	.quad	_QMshapesEXvXsquare
	.quad	32
	.long	20240719
	.byte	1
	.byte	42
	.byte	1
	.byte	1
	.zero	8
	.quad	1
	.quad	32
	.zero	16
	.quad	_QMshapesEXnXsquare
	.quad	6
	.long	20240719
	.zero	1
	.byte	40
	.byte	1
	.zero	1
	.quad	56
	.zero	8
	.quad	440
	.long	20240719
	.zero	1
	.byte	42
	.byte	1
	.byte	1
	.zero	24
	.quad	8
	.long	20240719
	.byte	1
	.byte	10
	.byte	1
	.zero	1
	.quad	1
	.zero	8
	.quad	8
	.zero	8
	.quad	1
	.long	20240719
	.byte	1
	.byte	7
	.byte	1
	.zero	1
	.quad	1
	.zero	8
	.quad	1
	.quad	_QMshapesEXcXsquare
	.quad	256
	.long	20240719
	.byte	1
	.byte	42
	.byte	1
	.byte	1
	.zero	8
	.quad	2
	.quad	256
	.zero	24
	.quad	40
	.long	20240719
	.byte	1
	.byte	42
	.byte	1
	.byte	1
	.quad	1
	.zero	8
	.quad	40
	.zero	24
	.quad	16
	.long	20240719
	.byte	1
	.byte	42
	.byte	1
	.byte	1
	.quad	1
	.zero	8
	.quad	16
	.zero	23
	.byte	1
	.byte	1
	.zero	7
	.size	_QMshapesEXdtXsquare, 440

	.type	_QQclX2F7374616E6461726420696E70757400,@object
	.section	.rodata._QQclX2F7374616E6461726420696E70757400,"aG",@progbits,_QQclX2F7374616E6461726420696E70757400,comdat
	.weak	_QQclX2F7374616E6461726420696E70757400
_QQclX2F7374616E6461726420696E70757400:
	.asciz	"/standard input"
	.size	_QQclX2F7374616E6461726420696E70757400, 16

	.type	_QMshapesEXvXsquare,@object
	.section	.data.rel.ro._QMshapesEXvXsquare,"awG",@progbits,_QMshapesEXvXsquare,comdat
	.weak	_QMshapesEXvXsquare
	.p2align	4, 0x0
_QMshapesEXvXsquare:
	.quad	_QMshapesParea
	.quad	_QMshapesEXnXarea
	.quad	4
	.long	20240719
	.zero	1
	.byte	40
	.byte	1
	.zero	1
	.size	_QMshapesEXvXsquare, 32

	.type	_QMshapesEXnXsquare,@object
	.section	.rodata._QMshapesEXnXsquare,"aG",@progbits,_QMshapesEXnXsquare,comdat
	.weak	_QMshapesEXnXsquare
_QMshapesEXnXsquare:
	.ascii	"square"
	.size	_QMshapesEXnXsquare, 6

	.type	_QMshapesEXcXsquare,@object
	.section	.data.rel.ro._QMshapesEXcXsquare,"awG",@progbits,_QMshapesEXcXsquare,comdat
	.weak	_QMshapesEXcXsquare
	.p2align	4, 0x0
_QMshapesEXcXsquare:
	.quad	_QMshapesEXnXside
	.quad	4
	.long	20240719
	.zero	1
	.byte	40
	.byte	1
	.zero	1
	.byte	1
	.zero	1
	.byte	4
	.zero	13
	.byte	1
	.zero	23
	.quad	440
	.long	20240719
	.zero	1
	.byte	42
	.byte	1
	.byte	1
	.zero	24
	.quad	16
	.long	20240719
	.byte	1
	.byte	42
	.byte	1
	.byte	1
	.quad	1
	.zero	8
	.quad	16
	.zero	24
	.quad	16
	.long	20240719
	.byte	2
	.byte	42
	.byte	1
	.byte	1
	.quad	1
	.zero	8
	.quad	16
	.quad	1
	.zero	32
	.quad	_QMshapesEXdiXsquareXside
	.quad	_QMshapesEXnXmarks
	.quad	5
	.long	20240719
	.zero	1
	.byte	40
	.byte	1
	.zero	1
	.byte	3
	.zero	1
	.byte	4
	.byte	1
	.zero	4
	.quad	8
	.byte	1
	.zero	23
	.quad	440
	.long	20240719
	.zero	1
	.byte	42
	.byte	1
	.byte	1
	.zero	24
	.quad	16
	.long	20240719
	.byte	1
	.byte	42
	.byte	1
	.byte	1
	.quad	1
	.zero	8
	.quad	16
	.zero	24
	.quad	16
	.long	20240719
	.byte	2
	.byte	42
	.byte	1
	.byte	1
	.quad	1
	.zero	8
	.quad	16
	.quad	1
	.zero	40
	.size	_QMshapesEXcXsquare, 512

	.type	_QMshapesEXnXarea,@object
	.section	.rodata._QMshapesEXnXarea,"aG",@progbits,_QMshapesEXnXarea,comdat
	.weak	_QMshapesEXnXarea
_QMshapesEXnXarea:
	.ascii	"area"
	.size	_QMshapesEXnXarea, 4

	.type	_QMshapesEXnXside,@object
	.section	.rodata._QMshapesEXnXside,"aG",@progbits,_QMshapesEXnXside,comdat
	.weak	_QMshapesEXnXside
_QMshapesEXnXside:
	.ascii	"side"
	.size	_QMshapesEXnXside, 4

	.type	_QMshapesEXdiXsquareXside,@object
	.section	.rodata._QMshapesEXdiXsquareXside,"aG",@progbits,_QMshapesEXdiXsquareXside,comdat
	.weak	_QMshapesEXdiXsquareXside
	.p2align	2, 0x0
_QMshapesEXdiXsquareXside:
	.long	3
	.size	_QMshapesEXdiXsquareXside, 4

	.type	_QMshapesEXnXmarks,@object
	.section	.rodata._QMshapesEXnXmarks,"aG",@progbits,_QMshapesEXnXmarks,comdat
	.weak	_QMshapesEXnXmarks
_QMshapesEXnXmarks:
	.ascii	"marks"
	.size	_QMshapesEXnXmarks, 5

	.section	".note.GNU-stack","",@progbits
