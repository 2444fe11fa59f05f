//! Runs loops on threads from rayon, when that is faster than running them on the calling thread.
//!
//! A loop is cut into pieces, which are ranges of rows. Every row is in exactly one piece, but where the cuts fall and
//! which thread takes a piece depend on timing. The calling thread counts as one of the threads.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::scope::Scope;

/// Waking a thread and waiting for it takes tens of microseconds, so less work than this stays on the calling thread.
pub(crate) const WORTH_A_THREAD: Duration = Duration::from_micros(100);

/// A woken helper can be left waiting behind a busy caller before the operating system moves it to
/// a free core. So the caller of a loop this long leaves it all to the pool, and sleeps.
const WORTH_A_HANDOVER: Duration = Duration::from_millis(2);

/// That caller takes a share after all if the pool's threads have not begun by then.
const HANDOVER_PATIENCE: Duration = Duration::from_micros(200);

/// A loop runs on the calling thread for at least this long, to measure its speed.
const SAMPLE_TIME: Duration = Duration::from_micros(20);

/// Enough pieces that a thread which starts late or meets slow rows does not hold up the rest.
const PIECES_PER_THREAD: usize = 16;

/// Where a schedule or a loop gets its threads.
pub(crate) enum Workers {
    /// Rayon's global pool, which starts when it is first needed.
    Global,
    /// A pool that belongs to one schedule.
    Own(rayon_core::ThreadPool),
    /// No pool: only the calling thread.
    Caller,
}

impl Workers {
    pub(crate) fn global() -> &'static Self {
        &Self::Global
    }

    pub(crate) fn new(threads: Option<usize>) -> Result<Self, String> {
        match threads {
            None => Ok(Self::Global),
            Some(1) => Ok(Self::Caller),
            // With the caller, `threads - 1` would do, but the pool gets one more, for when a loop is handed over.
            Some(threads) => rayon_core::ThreadPoolBuilder::new()
                .num_threads(threads)
                .thread_name(|index| format!("ecs-worker-{index}"))
                .build()
                .map(Self::Own)
                .map_err(|error| error.to_string()),
        }
    }

    pub(crate) fn threads(&self) -> usize {
        match self {
            Self::Global => rayon_core::current_num_threads(),
            Self::Own(pool) => pool.current_num_threads(),
            Self::Caller => 1,
        }
    }

    /// See [`Scope::run`].
    pub(crate) fn scope(&self, help: &(dyn Fn(&Scope<'_>) + Sync), lead: impl FnOnce(&Scope<'_>)) {
        let pool = if let Self::Own(pool) = self { Some(pool) } else { None };
        Scope::run(pool, help, lead);
    }

    /// Calls `piece` with ranges that cover `0..rows` once, on several threads if that pays.
    ///
    /// The number of rows says little about their cost, so the loop starts on the calling thread, and times ever larger
    /// pieces until it can estimate the rest. Where the pieces are cut must not change the result.
    pub(crate) fn split(&self, rows: usize, piece: &(dyn Fn(Range<usize>) + Sync)) {
        if rows < 2 || self.threads() == 1 {
            return piece(0..rows);
        }
        let start = Instant::now();
        let mut done = 0;
        loop {
            let first_length = (rows / 256).next_power_of_two();
            let end = (done * 4).max(first_length).min(rows);
            piece(done..end);
            done = end;
            if done == rows {
                return;
            }
            let spent = start.elapsed();
            let time_left = spent.mul_f64((rows - done) as f64 / done as f64);
            if spent >= SAMPLE_TIME && time_left >= WORTH_A_THREAD {
                // As many rows as take `SAMPLE_TIME`.
                let min_length = (done as f64 * SAMPLE_TIME.div_duration_f64(spent)) as usize;
                let caller_works = time_left < WORTH_A_HANDOVER;
                return self.share(done..rows, min_length, caller_works, piece);
            }
        }
    }

    /// Shares `rows` among the threads. Towards the end the pieces shrink to about `min_length` rows, so that the
    /// threads finish together.
    fn share(&self, rows: Range<usize>, min_length: usize, caller_works: bool, piece: &(dyn Fn(Range<usize>) + Sync)) {
        let threads = self.threads();
        // A power of two keeps the pieces of a large table on cache-line boundaries.
        let end_of = |start: usize| {
            let share = (rows.end - start) / (threads * PIECES_PER_THREAD);
            let length = 1 << share.max(min_length).max(1).ilog2();
            rows.end.min(start + length)
        };
        let next = AtomicUsize::new(rows.start);
        let take_piece = || next.fetch_update(Relaxed, Relaxed, |start| (start < rows.end).then(|| end_of(start)));
        let working = threads.min(rows.len());
        // After a handover, one more thread than is wanted may turn up.
        let places_taken = AtomicUsize::new(0);
        let work = || {
            if places_taken.fetch_add(1, Relaxed) < working {
                while let Ok(start) = take_piece() {
                    piece(start..end_of(start));
                }
            }
        };
        self.scope(&|_| work(), |scope| {
            let hands_over = !caller_works && scope.pool_keeps_up();
            let helpers = if hands_over { working } else { working.saturating_sub(1) };
            for _ in 0..helpers {
                scope.ask_for_help();
            }
            if !hands_over || !scope.wait_for_helpers(helpers, HANDOVER_PATIENCE) {
                work();
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_row_is_visited_once_whether_or_not_the_caller_works() {
        let workers = Workers::new(Some(3)).unwrap();
        for (rows, caller_works) in [(1, true), (1, false), (2, false), (1000, true), (1000, false)] {
            let visits: Vec<_> = (0..rows).map(|_| AtomicUsize::new(0)).collect();
            let visit = |piece: Range<usize>| visits[piece].iter().for_each(|row| _ = row.fetch_add(1, Relaxed));
            workers.share(0..rows, 0, caller_works, &visit);
            assert!(visits.iter().all(|row| row.load(Relaxed) == 1), "{rows} rows, {caller_works}");
        }
    }
}
