//! Freeing the body from what moves into it, and what happens when there is no room.
//!
//! A character that is caught between surfaces is never pushed through one, and never thrown. One of
//! those surfaces becomes a *crusher*, which overlaps the character until there is room again. That
//! is a loose body if there is one, and otherwise whichever moves fastest through the level.

use glam::Vec3;

use super::Body;
use crate::collision::{Hit, SurfaceId, Sweep};
use crate::motion::Event;
use crate::motion::tick::Tick;

/// Two surfaces move together if their velocities differ by less than this, in m/s.
const MAX_STILL_SPEED: f32 = 1e-3;
/// A body is tilted if its up has less than this cosine (30°) with that of gravity.
const MAX_TILTED_COSINE: f32 = 0.866;

impl Tick<'_> {
    /// Moves the body out of what it overlaps after a substep of `dt` seconds from `start_center`.
    /// If there is no room, this cuts the move short and returns false.
    ///
    /// With a `floor_normal`, the body leaves steep surfaces along that floor.
    pub(in crate::motion) fn resolve_move(
        &mut self,
        start_center: Vec3,
        floor_normal: Option<Vec3>,
        dt: f32,
    ) -> bool {
        let is_free = self.try_depenetrate(floor_normal, dt);
        if !is_free {
            self.undo_move(start_center);
        }
        is_free
    }

    /// Returns whether the body leans far from the up of gravity.
    pub(in crate::motion) fn is_tilted(&self) -> bool {
        self.body.up.dot(self.gravity_up()) <= MAX_TILTED_COSINE
    }

    /// Returns whether the body is tilted, and has its head among surfaces that hold it.
    pub(in crate::motion) fn is_head_caught(&self) -> bool {
        // An upside-down body stands on its head, and has no feet on the ground to drag it with.
        let is_on_feet =
            self.character.ground.is_some() && self.body.up.dot(self.gravity_up()) > 0.0;
        if !self.is_tilted() || !is_on_feet {
            return false;
        }
        // A head that is on its way out of a slot touches only one lip.
        let mut body = self.body.clone();
        body.update_contacts_within(body.max_substep());
        let contacts = body.contacts.iter();
        contacts.filter(|hit| is_at_head(&body, hit)).count() >= 2
    }

    /// Lets the feet of a tilted body move from `start_center` although its head is caught, by
    /// pivoting about the head. Returns whether that frees the body.
    pub(in crate::motion) fn try_drag_head(&mut self, start_center: Vec3) -> bool {
        let body = &self.body;
        if !body.overlapping().any(|hit| is_at_head(body, hit)) || !self.is_head_caught() {
            return false;
        }
        let mut dragged = body.clone();
        let head = start_center + body.up * body.segment_length;
        dragged.up = (head - body.center).normalize_or(body.up);
        dragged.update_contacts();
        let is_free = dragged.depenetrate();
        if is_free {
            self.body = dragged;
        }
        is_free
    }

    /// Repeats a move from `start_center` into a gap that is too narrow, only as far as there is room.
    pub(in crate::motion) fn undo_move(&mut self, start_center: Vec3) {
        let attempted = self.body.center - start_center;
        self.body.center = start_center;
        self.body.update_contacts();
        self.depenetrate();
        self.body
            .shape_cast(attempted.normalize_or_zero(), attempted.length());
    }

    /// Moves the body out of whatever has moved into it, and reports if there is no room.
    pub(in crate::motion) fn depenetrate(&mut self) {
        while !self.try_depenetrate(None, self.dt) {
            self.events.push(Event::Squeezed);
            if !self.add_crusher() {
                // Nothing is moving, so something has been put where the character is.
                if self.body.penetration_depth() > self.body.max_substep() {
                    self.body.move_to_free_space(self.character.facing);
                }
                return;
            }
        }
    }

    /// Returns whether the body could leave all overlaps, without being thrown by a wedge that has
    /// been closing for `dt` seconds. If not, it stays where it is.
    pub(in crate::motion) fn try_depenetrate(
        &mut self,
        floor_normal: Option<Vec3>,
        dt: f32,
    ) -> bool {
        let probe = self.probe;
        self.try_push_out(dt, |body| probe.depenetrate(body, floor_normal))
    }

    /// Does the same as [`Self::try_depenetrate`], by the shortest move.
    pub(in crate::motion) fn try_shortest_depenetration(&mut self, dt: f32) -> bool {
        self.try_push_out(dt, |body| body.depenetrate())
    }

    fn try_push_out(&mut self, dt: f32, depenetrate: impl Fn(&mut Body<'_>) -> bool) -> bool {
        if self.body.is_clear() {
            return true;
        }
        let start = self.body.center;
        let max_distance =
            self.body.penetration_depth() + self.body.max_push_speed(self.character.velocity) * dt;
        let was_between_movers = is_between_movers(&self.body);
        if depenetrate(&mut self.body) {
            let is_thrown = self.body.center.distance(start) > max_distance
                && (was_between_movers || is_between_movers(&self.body));
            if !is_thrown {
                return true;
            }
        }
        self.body.center = start;
        self.body.update_contacts();
        false
    }

    /// Lets one of the surfaces that trap the body overlap it. Returns false if none of them moves.
    fn add_crusher(&mut self) -> bool {
        // The body may be clear of the surface that it would be pushed into.
        let mut trapped = self.body.clone();
        trapped.update_contacts_within(trapped.penetration_depth() + trapped.touch_distance());
        let contacts = &trapped.contacts;
        let Some(deepest) = contacts.first() else {
            return false;
        };
        let level_velocity = self.gravity_sample.drag_velocity;
        let speed = |hit: &Hit| hit.velocity.distance(level_velocity);
        let has_mover = contacts
            .iter()
            .any(|hit| hit.loose || moves_apart(hit, deepest));
        let crusher = contacts
            .iter()
            .max_by(|a, b| a.loose.cmp(&b.loose).then(speed(a).total_cmp(&speed(b))))
            .filter(|_| has_mover);
        let Some(crusher) = crusher else {
            return false;
        };
        if !self.body.crushers.insert(crusher.surface) {
            return false;
        }

        let is_underfoot = contacts
            .iter()
            .any(|hit| hit.surface == crusher.surface && self.probe.is_walkable(hit.normal));
        let obstacle = contacts.iter().find(|hit| hit.surface != crusher.surface);
        let velocity = obstacle.map_or(level_velocity, |hit| hit.velocity);
        self.character.velocity = velocity;
        self.character.ground_velocity = velocity;
        self.character.contact_memory.crushers = self.body.crushers;
        if is_underfoot {
            self.character.contact_memory.is_held_up = true;
            self.leave_ground();
        }
        self.body.update_contacts();
        // The crusher still pushes the body as far as there is room.
        self.body.shape_cast(crusher.normal, -crusher.distance);
        true
    }

    /// Makes each crusher solid again if the body is clear of it, or nearly so.
    pub(in crate::motion) fn update_crushers(&mut self) {
        if self.body.crushers.is_empty() {
            return;
        }
        for crusher in self.body.crushers.iter() {
            self.try_release(crusher);
        }
        let memory = &mut self.character.contact_memory;
        memory.crushers = self.body.crushers;
        if memory.crushers.is_empty() {
            memory.is_held_up = false;
        } else {
            self.events.push(Event::Squeezed);
        }
    }

    fn try_release(&mut self, crusher: SurfaceId) {
        let mut body = self.body.clone();
        body.crushers.remove(crusher);
        body.update_contacts();
        let max_distance =
            (body.max_push_speed(self.character.velocity) * self.dt).min(body.max_substep());
        if !body.depenetrate() {
            return;
        }
        let push = body.center - self.body.center;
        let sweep = Sweep::new(self.body.capsule(), push, body.time..body.time);
        if push.length() <= max_distance
            && body.burial().is_none()
            && (push == Vec3::ZERO || body.collision.can_lift_characters(&sweep))
        {
            self.body = body;
        }
    }
}

fn is_at_head(body: &Body<'_>, hit: &Hit) -> bool {
    (hit.point - body.center).dot(body.up) > body.radius
}

/// Returns whether the body is among surfaces that move relative to one another.
fn is_between_movers(body: &Body<'_>) -> bool {
    let Some(first) = body.contacts.first() else {
        return false;
    };
    body.contacts.iter().any(|hit| moves_apart(hit, first))
}

fn moves_apart(a: &Hit, b: &Hit) -> bool {
    a.surface != b.surface && a.velocity.distance(b.velocity) > MAX_STILL_SPEED
}
