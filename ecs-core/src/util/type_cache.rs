//! Numbers types densely, once for the process, so that finding a type's data is an array index.
//!
//! A [`TypeCache`] gives each type a number, from 1, and a value that never moves or changes. An [`IdCell`] keeps a
//! copy of one type's number in a static, which saves the lookup. The numbers follow first use, which can differ
//! between runs, so they must never decide an order.

use std::any::TypeId;
use std::hash::BuildHasher;
use std::marker::PhantomData;
use std::num::NonZeroUsize;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use once_cell::race::OnceNonZeroUsize;

/// The static in which a derive caches the number of `T`. `Of` says which numbering it is from: that of components or
/// that of resources. Since both are in its type, a cell cannot be used for another type or numbering.
///
/// A static in a generic impl is shared by all its instances, so generic types have none.
pub struct IdCell<T, Of>(OnceNonZeroUsize, PhantomData<fn(T, Of) -> T>);

impl<T, Of> IdCell<T, Of> {
    /// A cell that has no number yet.
    #[expect(clippy::new_without_default, reason = "only statics hold one")]
    pub const fn new() -> Self {
        Self(OnceNonZeroUsize::new(), PhantomData)
    }

    /// The type's number. With a `cell`, the result of `look_up` is cached there. Without one, it is called every time.
    #[inline(always)]
    pub(crate) fn read(cell: Option<&Self>, look_up: fn() -> NonZeroUsize) -> usize {
        match cell {
            Some(cell) => cell.0.get_or_init(look_up).get(),
            None => look_up().get(),
        }
    }
}

const BUCKETS: usize = 256;

/// A map from types to values that only grows, and that is read without a lock. Each bucket is a linked list.
pub(crate) struct TypeCache<V: 'static> {
    buckets: [OnceLock<Box<Node<V>>>; BUCKETS],
    count: AtomicUsize,
}

struct Node<V> {
    key: TypeId,
    value: V,
    next: OnceLock<Box<Node<V>>>,
}

impl<V> TypeCache<V> {
    pub(crate) const fn new() -> Self {
        Self { buckets: [const { OnceLock::new() }; BUCKETS], count: AtomicUsize::new(0) }
    }

    fn bucket(&self, key: TypeId) -> &OnceLock<Box<Node<V>>> {
        &self.buckets[foldhash::fast::FixedState::default().hash_one(key) as usize % BUCKETS]
    }

    pub(crate) fn find(&self, key: TypeId) -> Option<&V> {
        let mut nodes = std::iter::successors(self.bucket(key).get(), |node| node.next.get());
        nodes.find(|node| node.key == key).map(|node| &node.value)
    }

    /// Every value so far, in no order.
    pub(crate) fn values(&self) -> impl Iterator<Item = &V> {
        let nodes = self.buckets.iter().flat_map(|bucket| std::iter::successors(bucket.get(), |node| node.next.get()));
        nodes.map(|node| &node.value)
    }

    /// The value for `key`. The first time, `make` builds it from the type's new number. `make` must not use this
    /// cache, or it may deadlock.
    pub(crate) fn get(&self, key: TypeId, make: impl FnOnce(NonZeroUsize) -> V) -> &V {
        let mut link = self.bucket(key);
        let mut make = Some(make);
        loop {
            let node = link.get_or_init(|| {
                let number = NonZeroUsize::MIN.saturating_add(self.count.fetch_add(1, Ordering::Relaxed));
                let make = make.take().expect("a new node is the one that is sought");
                Box::new(Node { key, value: make(number), next: OnceLock::new() })
            });
            if node.key == key {
                return &node.value;
            }
            link = &node.next;
        }
    }
}
