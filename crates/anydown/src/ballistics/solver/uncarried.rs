//! Wrappers with which a search leaves moving frames out, and then finds whether it was right to.

use std::cell::Cell;

use glam::Quat;

use crate::field::{Carry, Gravity, Query, Sample};

/// Gravity in which nothing carries.
pub(in crate::ballistics) struct Uncarried<'a>(pub(in crate::ballistics) &'a dyn Gravity);

impl Gravity for Uncarried<'_> {
    fn sample(&self, query: Query<'_>) -> Sample {
        self.0.sample(query)
    }
}

/// Gravity that remembers whether any query was carried.
pub(in crate::ballistics) struct CarryWatch<'a> {
    gravity: &'a dyn Gravity,
    has_carried: Cell<bool>,
}

impl<'a> CarryWatch<'a> {
    pub(in crate::ballistics) fn new(gravity: &'a dyn Gravity) -> Self {
        Self {
            gravity,
            has_carried: Cell::new(false),
        }
    }

    pub(in crate::ballistics) fn has_carried(&self) -> bool {
        self.has_carried.get()
    }
}

impl Gravity for CarryWatch<'_> {
    fn sample(&self, query: Query<'_>) -> Sample {
        self.gravity.sample(query)
    }

    fn carry(&self, query: Query<'_>, dt: f64) -> Carry {
        let carry = self.gravity.carry(query, dt);
        if !carry.is_zero() || carry.turn != Quat::IDENTITY {
            self.has_carried.set(true);
        }
        carry
    }
}
