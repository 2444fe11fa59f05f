//! Numbers types densely, once for the process, so that finding a type's data is an array index.
//!
//! The numbers follow first use, which differs between runs, so they never decide an order.

use std::any::TypeId;
use std::hash::BuildHasher;
use std::marker::PhantomData;
use std::num::NonZeroUsize;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use once_cell::race::OnceNonZeroUsize;

/// Where a derive keeps the number of `T`. Being typed, it cannot be shared by two types, nor by
/// the numberings of components and of resources, which `Of` tells apart.
///
/// A static in a generic impl is shared by all its instances, so generic types have none.
pub struct IdCell<T, Of>(OnceNonZeroUsize, PhantomData<fn(T, Of) -> T>);

impl<T, Of> IdCell<T, Of> {
    /// A cell that has no number yet.
    #[expect(clippy::new_without_default, reason = "only statics hold one")]
    pub const fn new() -> Self {
        Self(OnceNonZeroUsize::new(), PhantomData)
    }

    /// The number in `cell`, which `look_up` supplies at first, or always if there is no cell.
    #[inline(always)]
    pub(crate) fn read(cell: Option<&Self>, look_up: fn() -> NonZeroUsize) -> usize {
        match cell {
            Some(cell) => cell.0.get_or_init(look_up).get(),
            None => look_up().get(),
        }
    }
}

const BUCKETS: usize = 256;

/// A map from types to values that only grows, and that is read without a lock.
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

    /// The value for `key`. The first time, `make` builds it from the type's new number. It must
    /// not use this cache.
    pub(crate) fn get(&self, key: TypeId, make: impl FnOnce(NonZeroUsize) -> V) -> &V {
        let (mut link, mut make) = (self.bucket(key), Some(make));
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
