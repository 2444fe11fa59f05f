//! What JavaScript sees of the module.

unsafe extern "C" {
    /// The linker writes this. It runs the constructors through which types and systems register.
    fn __wasm_call_ctors();
}

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    fn complain(text: *const u8, length: usize);
}

/// Call it once, before anything else.
#[unsafe(no_mangle)]
extern "C" fn start() {
    // SAFETY: the only constructors are those of `inventory`, which may run any number of times.
    unsafe { __wasm_call_ctors() };

    // The target has no standard error, so a panic would be a bare trap.
    std::panic::set_hook(Box::new(|panic| {
        let text = panic.to_string();
        // SAFETY: the host reads `length` bytes, and only during the call.
        unsafe { complain(text.as_ptr(), text.len()) }
    }));
}

#[unsafe(no_mangle)]
extern "C" fn simulate(seed: u32) -> u64 {
    crate::simulate(seed).unwrap_or_else(|error| panic!("{error}"))
}
