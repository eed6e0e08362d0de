//! What planning read, kept for the run that follows. If the folder has not changed, that run reads nothing again.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use lakeshift_core::{Task, Versioned};
use lakeshift_formats::Conversion;

/// The newest conversion is kept whatever its size: it was in memory a moment ago.
const MAX_BYTES: usize = 200_000_000;

#[derive(Default)]
pub struct Planned(Mutex<VecDeque<Kept>>);

struct Kept {
    location: String,
    assumes: Option<Versioned>,
    bytes: usize,
    conversion: Box<Conversion>,
}

impl Planned {
    /// A folder's earlier plan makes way.
    pub fn keep(&self, task: &Task, conversion: Box<Conversion>) {
        let mut all = self.all();
        all.retain(|kept| kept.location != task.fqn);
        if !task.is_ready() || !conversion.is_renewable() {
            return;
        }
        all.push_back(Kept {
            location: task.fqn.clone(),
            assumes: task.assumes.clone(),
            bytes: conversion.bytes(),
            conversion,
        });
        let mut total: usize = all.iter().map(|kept| kept.bytes).sum();
        while total > MAX_BYTES && all.len() > 1 {
            total -= all.pop_front().map_or(0, |oldest| oldest.bytes);
        }
    }

    /// The conversion that this very task was planned from.
    pub fn take(&self, task: &Task) -> Option<Box<Conversion>> {
        let mut all = self.all();
        let position =
            all.iter().position(|kept| kept.location == task.fqn && kept.assumes == task.assumes)?;
        all.remove(position).map(|kept| kept.conversion)
    }

    fn all(&self) -> MutexGuard<'_, VecDeque<Kept>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
