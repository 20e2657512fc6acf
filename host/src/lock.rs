//! A mutex that a fork cannot turn into a hang or a crash.
//!
//! It is built on the standard library's, which keeps no table of waiting threads. `parking_lot`
//! does, and in the child of a fork that table points into the stacks of threads that are gone.

use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{LockResult, Mutex, MutexGuard, PoisonError, TryLockError};

use bargein::{Error, Result};

use crate::process::{PerProcess, generation};

/// A mutex that refuses, and does not wait for ever, if its holder was left behind by a fork.
#[derive(Debug)]
pub struct Lock<T> {
    mutex: ManuallyDrop<Mutex<T>>,
    /// The last process to have seen it free.
    checked_in: AtomicU32,
}

impl<T> Lock<T> {
    /// A lock that nobody holds.
    pub const fn new(value: T) -> Self {
        Self { mutex: ManuallyDrop::new(Mutex::new(value)), checked_in: AtomicU32::new(0) }
    }

    /// Waits for the lock. A holder's panic does not poison it.
    #[inline]
    pub fn lock(&self) -> Result<MutexGuard<'_, T>> {
        if !self.is_checked() {
            self.check()?;
        }
        Ok(unpoisoned(self.mutex.lock()))
    }

    #[inline]
    fn is_checked(&self) -> bool {
        self.checked_in.load(Ordering::Acquire) == generation()
    }

    /// No thread of this process takes the lock before this has passed, so a holder is not one of them.
    #[cold]
    fn check(&self) -> Result<()> {
        static ONE_AT_A_TIME: PerProcess<Mutex<()>> = PerProcess::new();
        let _turn = unpoisoned(ONE_AT_A_TIME.get().lock());
        if !self.is_checked() && self.is_held() {
            let cause = "another thread was using this object when the process forked".into();
            return Err(Error::Internal { cause });
        }
        self.checked_in.store(generation(), Ordering::Release);
        Ok(())
    }

    fn is_held(&self) -> bool {
        matches!(self.mutex.try_lock(), Err(TryLockError::WouldBlock))
    }
}

impl<T> Drop for Lock<T> {
    fn drop(&mut self) {
        // A holder that a fork left behind may have been halfway through moving a buffer.
        if !self.is_held() {
            // SAFETY: the field is not used again.
            unsafe { ManuallyDrop::drop(&mut self.mutex) };
        }
    }
}

/// What these locks guard is plain data: after a panic it may be wrong, but it is safe to touch.
#[inline]
pub(crate) fn unpoisoned<Guard>(result: LockResult<Guard>) -> Guard {
    result.unwrap_or_else(PoisonError::into_inner)
}

#[cfg(all(test, unix))]
mod tests {
    use std::mem;

    use super::*;

    fn holds_in_a_child(check: impl FnOnce() -> bool) -> bool {
        let mut status = -1;
        // SAFETY: the child runs only the check, and an alarm ends it if that hangs.
        unsafe {
            match libc::fork() {
                0 => {
                    libc::alarm(10);
                    libc::_exit(i32::from(!check()))
                }
                child => libc::waitpid(child, &mut status, 0),
            }
        };
        status == 0
    }

    #[test]
    fn the_child_of_a_fork_is_refused_only_the_locks_that_were_held() {
        let (free, held) = (Lock::new(1), Lock::new(2));
        drop(free.lock());
        let _holder = held.lock().unwrap();
        assert!(holds_in_a_child(|| free.lock().is_ok_and(|value| *value == 1)));
        assert!(holds_in_a_child(|| held.lock().is_err() && held.lock().is_err()));
    }

    #[test]
    fn a_value_is_dropped_unless_its_holder_is_gone() {
        let value = std::rc::Rc::new(());
        let (free, held) = (Lock::new(value.clone()), Lock::new(value.clone()));
        mem::forget(held.lock());
        drop((free, held));
        assert_eq!(std::rc::Rc::strong_count(&value), 2);
    }
}
