//! Compiles a loop once for each instruction set, and picks one at run time.
//!
//! Rust neither contracts nor reorders floating-point arithmetic, so every path gives the same bits.
#![allow(unsafe_code)]

use std::fmt;
use std::sync::atomic::{AtomicU8, Ordering};

/// The path as a number, in one byte that every loop reads.
static CHOSEN: AtomicU8 = AtomicU8::new(UNDECIDED);
const UNDECIDED: u8 = u8::MAX;

/// The instruction set that system loops and [`Query::for_each`](crate::Query::for_each) use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CpuPath {
    /// Whatever the program was compiled for.
    Baseline,
    /// 256-bit vectors, on x86-64 processors that have them.
    Avx2,
}

impl CpuPath {
    /// The path that loops take now.
    #[inline]
    pub fn current() -> Self {
        match CHOSEN.load(Ordering::Relaxed) {
            chosen if chosen == Self::Avx2 as u8 => Self::Avx2,
            UNDECIDED => Self::decide(),
            _ => Self::Baseline,
        }
    }

    #[cold]
    fn decide() -> Self {
        #[cfg(target_arch = "x86_64")]
        let best = if is_x86_feature_detected!("avx2") { Self::Avx2 } else { Self::Baseline };
        #[cfg(not(target_arch = "x86_64"))]
        let best = Self::Baseline;
        // Unless another thread has forced the baseline meanwhile.
        _ = CHOSEN.compare_exchange(UNDECIDED, best as u8, Ordering::Relaxed, Ordering::Relaxed);
        best
    }

    /// Makes every loop in the process take the baseline path, or lets them choose again.
    pub fn force_baseline(forced: bool) {
        CHOSEN.store(if forced { Self::Baseline as u8 } else { UNDECIDED }, Ordering::Relaxed);
    }
}

impl fmt::Display for CpuPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Baseline => "baseline",
            Self::Avx2 => "AVX2",
        })
    }
}

/// Runs `kernel` on the best path. It must be `#[inline(always)]` to be compiled for that path.
#[inline(always)]
pub(crate) fn dispatch(kernel: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    if CpuPath::current() == CpuPath::Avx2 {
        // SAFETY: `current` answers `Avx2` only where the processor has it.
        return unsafe { avx2(kernel) };
    }
    baseline(kernel);
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn avx2(kernel: impl FnOnce()) {
    kernel();
}

#[inline(never)]
fn baseline(kernel: impl FnOnce()) {
    kernel();
}

/// Starts to load `value` into the cache, so that several misses can be on their way at once.
#[inline(always)]
pub(crate) fn prefetch<T>(value: Option<&T>) {
    if let Some(value) = value {
        touch(std::ptr::from_ref(value).cast());
    }
}

/// For a loop that is writing at `place` and on upwards. The processor's own foresight ends at each page.
#[inline(always)]
pub(crate) fn prefetch_ahead<T>(place: *const T) {
    touch(place.cast::<i8>().wrapping_add(1024));
}

#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
fn touch(address: *const i8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has this instruction, which accepts any address and reads nothing.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
    }
}
