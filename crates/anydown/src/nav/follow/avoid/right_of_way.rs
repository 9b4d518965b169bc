//! Which of two characters gives way.
//!
//! Equal shares of the avoidance jam a doorway, so one of each pair takes all of it:
//!
//! 1. A follower gives way to a character that cannot, and an idle one to a travelling one.
//! 2. Of two that go the same way, the one behind gives way. A queue thus backs up when its head must.
//! 3. Otherwise, the one that was held up more recently gives way. That holds it up again, so a
//!    stream keeps a doorway until it has passed.
//! 4. One that has the right of way, and still gets nowhere, gives it up. So does one in a gridlock.

use glam::Vec3;

use super::{Outcome, Traveller};

/// Two go the same way if their directions have this cosine.
const SAME_WAY_COSINE: f32 = 0.3;
/// They meet head on if their directions have less than this cosine.
const ONCOMING_COSINE: f32 = -0.7;
/// A follower has given way if it means to make less than this fraction of the progress that it wants.
const YIELDED_PROGRESS: f32 = 0.3;
/// It has stalled if it makes less than this fraction.
const STALLED_PROGRESS: f32 = 0.1;
/// After a stall of this many seconds, it gives way to everyone for as long.
const STALL_SECONDS: f32 = 1.2;
/// Followers wait up to as long again, in this many different amounts.
const STAGGERED_COUNT: u32 = 7;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::nav::follow) enum Role {
    /// No follower is known to steer it.
    #[default]
    Stranger,
    /// It is making a move that it cannot change, such as a jump.
    Committed,
    Travelling,
    /// It has arrived, or has no route.
    Idle,
}

/// What a follower tells the others of its last tick.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::nav::follow) struct Intent {
    pub(in crate::nav::follow) role: Role,
    /// The velocity for which it asks room, relative to its ground.
    pub(super) velocity: Vec3,
    /// The direction of its route.
    pub(super) direction: Vec3,
    /// The distance after which it will stop, in metres.
    pub(super) stopping_distance: f32,
    /// The seconds since it last gave way. They are negative after a stall.
    precedence: f32,
    stalled_seconds: f32,
    /// How near it is to oncoming traffic, from 0 to 1.
    pub(super) counterflow: f32,
}

impl Intent {
    /// Records a tick of `dt` seconds for the traveller with this `index`. It has no outcome if the follower could not avoid anyone.
    pub(in crate::nav::follow) fn update(
        &mut self,
        outcome: Option<&Outcome>,
        index: u32,
        dt: f32,
    ) {
        self.precedence += dt;
        let Some(outcome) = outcome else {
            self.role = Role::Committed;
            return;
        };
        self.role = outcome.wish.role;
        self.velocity = outcome.claimed;
        self.counterflow = outcome.counterflow;
        self.direction = outcome.wish.velocity.normalize_or_zero();
        self.stopping_distance = if outcome.wish.stops && !outcome.is_pushed {
            outcome.wish.distance
        } else {
            f32::INFINITY
        };
        let has_yielded = self.role == Role::Idle || outcome.intended_progress < YIELDED_PROGRESS;
        if has_yielded {
            self.precedence = self.precedence.min(0.0);
        }
        let is_stalled = self.role == Role::Travelling
            && outcome.progress < STALLED_PROGRESS
            && (!has_yielded || outcome.is_gridlocked);
        self.stalled_seconds = if is_stalled {
            self.stalled_seconds + dt
        } else {
            0.0
        };
        // Those in a gridlock must not all give up in the same tick.
        let stagger = (index % STAGGERED_COUNT) as f32 / STAGGERED_COUNT as f32;
        if self.stalled_seconds > STALL_SECONDS * (1.0 + stagger) {
            self.stalled_seconds = 0.0;
            self.precedence = -STALL_SECONDS;
        }
    }

    pub(in crate::nav::follow) fn has_stalled(&self) -> bool {
        self.precedence < 0.0
    }

    pub(super) fn opposes(&self, other: &Self) -> bool {
        self.role == Role::Travelling
            && other.role == Role::Travelling
            && self.direction.dot(other.direction) < ONCOMING_COSINE
    }

    pub(super) fn goes_same_way(&self, other: &Self) -> bool {
        self.role == Role::Travelling
            && other.role == Role::Travelling
            && self.direction.dot(other.direction) > SAME_WAY_COSINE
    }
}

impl Traveller {
    /// Returns the velocity that others should expect of it, relative to its ground.
    pub(super) fn expected_velocity(&self) -> Vec3 {
        match self.intent.role {
            Role::Stranger | Role::Committed => self.velocity,
            Role::Travelling | Role::Idle => self.intent.velocity,
        }
    }

    pub(super) fn gives_way_to(&self, other: &Self) -> bool {
        let own = &self.intent;
        let theirs = &other.intent;
        match (own.role, theirs.role) {
            (_, Role::Stranger | Role::Committed) | (Role::Idle, Role::Travelling) => true,
            (Role::Stranger | Role::Committed, _) => false,
            (Role::Travelling, Role::Idle) => own.has_stalled(),
            (Role::Idle, Role::Idle) => {
                theirs.velocity.length_squared() > own.velocity.length_squared()
            }
            (Role::Travelling, Role::Travelling) => {
                let lead = if own.goes_same_way(theirs) && own.has_stalled() == theirs.has_stalled()
                {
                    (other.center - self.center).dot(own.direction + theirs.direction)
                } else {
                    theirs.precedence - own.precedence
                };
                lead > 0.0 || (lead == 0.0 && other.index < self.index)
            }
        }
    }
}
