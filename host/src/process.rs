//! State that belongs to one process.
//!
//! The child of a fork gets a copy of all memory but only the thread that forked. Whatever the other
//! threads were doing stays half done, and their locks stay held. So the child leaves such state
//! alone, and does not even drop it.

use std::mem;
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU32, Ordering};

/// Changes in the child of each fork. Unlike the process id, it takes no system call to read.
static GENERATION: AtomicU32 = AtomicU32::new(1);

/// A number, never 0, that tells this process from those it was forked from since [`watch_forks`].
#[inline]
pub(crate) fn generation() -> u32 {
    GENERATION.load(Ordering::Relaxed)
}

fn watch_forks() {
    // Not a `Once`: a child forked in the middle of one would wait for ever. Watching twice is harmless.
    static IS_WATCHING: AtomicBool = AtomicBool::new(false);
    if IS_WATCHING.load(Ordering::Acquire) {
        return;
    }
    #[cfg(unix)]
    {
        extern "C" fn in_child() {
            GENERATION.fetch_add(1, Ordering::Relaxed);
        }
        // SAFETY: the handler only touches an atomic, which is allowed in the child of any process.
        unsafe { libc::pthread_atfork(None, None, Some(in_child)) };
    }
    IS_WATCHING.store(true, Ordering::Release);
}

/// Has `hook` run when the process calls `exit` or returns from `main`.
pub(crate) fn at_exit(hook: extern "C" fn()) {
    // Windows stops the other threads before it runs a library's hooks, so none could help.
    if cfg!(unix) {
        // SAFETY: the hook is a safe function, and the C library forgets it if this one is unloaded.
        unsafe { libc::atexit(hook) };
    }
}

/// A value that only the process that made it can reach.
pub(crate) struct Uninherited<T> {
    value: Option<T>,
    made_in: u32,
}

impl<T> Uninherited<T> {
    pub fn new(value: T) -> Self {
        watch_forks();
        Self { value: Some(value), made_in: generation() }
    }

    /// The value, or nothing in the child of a fork.
    #[inline]
    pub fn get(&self) -> Option<&T> {
        self.value.as_ref().filter(|_| self.made_in == generation())
    }
}

impl<T> Drop for Uninherited<T> {
    fn drop(&mut self) {
        if self.get().is_none() {
            mem::forget(self.value.take());
        }
    }
}

/// A static that each process makes afresh at its first use.
pub(crate) struct PerProcess<T>(AtomicPtr<Uninherited<T>>);

impl<T: Default + Send + Sync> PerProcess<T> {
    pub const fn new() -> Self {
        Self(AtomicPtr::new(std::ptr::null_mut()))
    }

    pub fn get(&'static self) -> &'static T {
        loop {
            let known = self.0.load(Ordering::Acquire);
            // SAFETY: it is null, or a box that is never freed or written to once it is stored.
            if let Some(value) = unsafe { known.as_ref() }.and_then(Uninherited::get) {
                return value;
            }
            let fresh = Box::into_raw(Box::new(Uninherited::new(T::default())));
            if self.0.compare_exchange(known, fresh, Ordering::Release, Ordering::Relaxed).is_err()
            {
                // SAFETY: another thread stored its own first, so this box was never shared.
                drop(unsafe { Box::from_raw(fresh) });
            }
        }
    }
}
