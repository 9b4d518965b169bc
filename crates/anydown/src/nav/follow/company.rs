//! What other characters do to a journey: they push a follower off its line, hold it up, and take its goal.

use super::avoid::{Company, Intent, Outcome, Post, Role, Tracked, Traveller};
use super::view::{Leg, View};
use super::{DISPLACED_RADII, Follower};
use crate::nav::route::Manner;
use crate::nav::{Step, Toll};

/// The seconds between the raycasts of a follower that is off its line.
const SIGHT_INTERVAL: f32 = 0.2;
/// It skips ahead only to a step whose axis has this cosine with its own up.
const SHORTCUT_COSINE: f32 = 0.9;
/// The fraction of the disc round a goal that those who gather there cover.
const PACKING: f32 = 0.5;
/// A follower that is held up within this many radii of its goal has arrived.
const HELD_UP_RADII: f32 = 2.0;
/// A follower that strangers keep from its goal has arrived after this many seconds.
const CROWDED_OUT_SECONDS: f32 = 1.0;
/// The seconds for which an idle follower walks back to its goal after it has been moved.
const RETURN_SECONDS: f32 = 2.5;
/// If it is still away after as long, it sets out again as a traveller, for whom others make way. That
/// moves them off their goals in turn, so it waits this many seconds longer each time.
const BACKOFF_SECONDS: f32 = 0.25;

/// What a follower remembers of the others.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Memory {
    intent: Intent,
    is_held_up: bool,
    pub(super) tracked: Option<Tracked>,
    /// The seconds until it next checks the way to its step.
    pub(super) until_sight_check: f32,
    /// The seconds for which strangers have held it up, less those for which they have not.
    pub(super) blocked_seconds: f32,
    /// The distance from its goal at which others have made it settle, in metres.
    pub(super) gathering_radius: f32,
    /// The seconds left of walking back to its goal.
    pub(super) return_seconds: f32,
    /// The number of times that it has set out again for this goal, because it could not walk back.
    pub(super) second_tries: u32,
    /// The seconds for which it has been kept from a goal at which it had arrived.
    away_seconds: f32,
    /// The number of times in a row that it has lost its route with nobody in its way.
    pub(super) strays: u32,
}

impl Memory {
    /// Records a tick after arriving, and returns whether the follower should set out again.
    pub(super) fn gives_up_returning(&mut self, is_away: bool, dt: f32) -> bool {
        self.away_seconds = if is_away { self.away_seconds + dt } else { 0.0 };
        let gives_up =
            self.away_seconds > RETURN_SECONDS + BACKOFF_SECONDS * self.second_tries as f32;
        if gives_up {
            self.second_tries += 1;
            self.away_seconds = 0.0;
        }
        gives_up
    }

    pub(super) fn update(&mut self, outcome: Option<&Outcome>, index: u32, dt: f32) {
        self.intent.update(outcome, index, dt);
        self.until_sight_check -= dt;
        self.is_held_up = outcome.is_some_and(Outcome::is_held_up);
        if outcome.is_some_and(|outcome| outcome.is_deflected) {
            self.strays = 0;
        }
        let is_blocked = outcome.is_some_and(|outcome| {
            outcome.wish.role == Role::Travelling && outcome.meets_stranger && outcome.is_held_up()
        });
        self.blocked_seconds = (self.blocked_seconds + if is_blocked { dt } else { -dt }).max(0.0);
        self.return_seconds = if outcome.is_some_and(|outcome| outcome.is_pushed) {
            RETURN_SECONDS
        } else {
            (self.return_seconds - dt).max(0.0)
        };
    }
}

impl Traveller {
    /// Returns the traveller with the follower that steers it, so that others can share the way with it.
    #[must_use]
    pub fn steered_by(mut self, follower: &Follower) -> Self {
        self.intent = follower.memory.intent;
        if self.intent.role == Role::Stranger {
            self.intent.role = Role::Idle;
        }
        self.post = follower
            .route()
            .filter(|(route, index)| *index >= route.steps.len() && !follower.has_new_goal)
            .map(|(route, _)| Post {
                requested: follower.request.to,
                position: route.end(),
            });
        self
    }
}

impl Follower {
    /// Returns whether a follower that is off its line can skip its step. If it cannot even walk
    /// straight to that, it asks for a new route.
    pub(super) fn finds_shortcut(&mut self, view: &View<'_>, leg: &Leg) -> bool {
        if !self.pilot.is_off_line
            || leg.to.manner != Manner::Straight
            || self.memory.until_sight_check > 0.0
        {
            return false;
        }
        self.memory.until_sight_check = SIGHT_INTERVAL;
        let Some(vicinity) = view.vicinity() else {
            return false;
        };
        let is_shortcut = |next: Step| {
            next.manner == Manner::Straight
                && next.axis.dot(view.up()) > SHORTCUT_COSINE
                && self.failures.is_empty()
                && Toll::along(&self.request.tolls, view.center(), next.center()) == 0.0
                && vicinity.has_shortcut_to(&next)
        };
        if view.step(self.pilot.index + 1).is_some_and(is_shortcut) {
            return true;
        }
        if !view.is_upright_on(&leg.to) || !vicinity.can_walk_to(&leg.to) {
            self.stray(view);
        }
        false
    }

    /// Ends the journey if the follower is as near to its goal as those round it let it get.
    pub(super) fn join_gathering(&mut self, view: &View<'_>, company: &Company<'_>) {
        let step_count = view.route.steps.len();
        if company.others.is_empty() || self.pilot.index >= step_count || self.pilot.has_left {
            return;
        }
        let is_on_last_step = self.pilot.index + 1 == step_count;
        let has_stalled = self.memory.intent.has_stalled();
        if !is_on_last_step && !has_stalled {
            return;
        }
        let own = company.own;
        let end = view.leg(step_count - 1).to;
        let distance = end.center().distance(view.center());
        let is_blocking = |other: &&Traveller| {
            let contact = own.radius + other.radius;
            let offset = own.offset_to(other);
            let to_goal = end.center() - view.center();
            if offset.length() > contact + own.radius * 2.0 || offset.dot(to_goal) < 0.0 {
                return false;
            }
            if other.intent.role != Role::Stranger {
                return has_stalled && shares_goal(own, other, &end);
            }
            let is_crowded_out = self.memory.blocked_seconds > CROWDED_OUT_SECONDS
                && distance < own.radius * DISPLACED_RADII;
            is_on_last_step && (is_crowded_out || offset.distance(to_goal) < contact)
        };
        let is_within = is_on_last_step
            && company.gathered > 0.0
            && distance < (company.gathered / PACKING).sqrt() + own.radius;
        let is_free = matches!(end.manner, Manner::Straight | Manner::Steered { .. });
        let is_as_good =
            is_on_last_step && self.memory.is_held_up && distance < own.radius * HELD_UP_RADII;
        if is_free && (is_within || is_as_good || company.others.iter().any(is_blocking)) {
            self.memory.gathering_radius = if is_as_good { 0.0 } else { distance };
            self.pilot.is_off_line = true;
            self.begin_step(step_count);
        }
    }

    /// Lets those that share the goal, at `end`, move the follower out to `distance` metres from it.
    pub(super) fn widen_gathering(&mut self, company: &Company<'_>, end: &Step, distance: f32) {
        let shares = |other: &&Traveller| shares_goal(company.own, other, end);
        if distance > self.memory.gathering_radius
            && self.memory.return_seconds == RETURN_SECONDS
            && company.others.iter().any(shares)
        {
            self.memory.gathering_radius = distance;
        }
    }

    /// Has a follower that others kept from the very end of its route close up on it.
    pub(super) fn close_up(&mut self) {
        if self.pilot.is_off_line {
            self.memory.return_seconds = RETURN_SECONDS;
        }
    }
}

/// Returns whether `other` has arrived at a goal so near to `end` that both cannot stand on theirs.
fn shares_goal(own: &Traveller, other: &Traveller, end: &Step) -> bool {
    let reach = own.radius + other.radius;
    other
        .post
        .is_some_and(|post| post.position.distance(end.position) < reach)
}
