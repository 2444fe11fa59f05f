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
        prefetch_address(std::ptr::from_ref(value).cast());
    }
}

/// For a loop that is writing at `place` and on upwards. Hardware prefetch stops at a page boundary.
#[inline(always)]
pub(crate) fn prefetch_ahead<T>(place: *const T) {
    prefetch_address(place.cast::<u8>().wrapping_add(1024));
}

/// [`prefetch`] for any address, valid or not.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub(crate) fn prefetch_address(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has this instruction, which accepts any address and reads nothing.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
}

/// A bit for each flag, the first lowest.
#[inline(always)]
pub(crate) fn pack_flags(flags: &[bool; 64]) -> u64 {
    #[cfg(target_arch = "x86_64")]
    return flags.as_chunks::<16>().0.iter().rev().fold(0, |word, flags| {
        use std::arch::x86_64::{_mm_loadu_si128, _mm_movemask_epi8, _mm_slli_epi64};
        // SAFETY: every x86-64 processor has SSE2, and the load needs no alignment and reads just these 16 bytes.
        let bits = unsafe { _mm_movemask_epi8(_mm_slli_epi64::<7>(_mm_loadu_si128(flags.as_ptr().cast()))) };
        word << 16 | bits as u64
    });
    #[cfg(not(target_arch = "x86_64"))]
    flags.as_chunks::<8>().0.iter().rev().fold(0, |word, flags| {
        // The product gathers the lowest bit of each byte in its top byte.
        word << 8 | u64::from_le_bytes(flags.map(u8::from)).wrapping_mul(0x0102_0408_1020_4080) >> 56
    })
}
