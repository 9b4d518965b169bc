//! Placing a character that has spawned or teleported.

use glam::Vec3;

use super::Tick;
use crate::motion::body::Body;
use crate::motion::{Button, Event};
use crate::space::turn::across;

/// The number of times that placement samples gravity to find the up direction.
const UP_ITERATIONS: u32 = 2;
/// A facing within this sine of the up direction has no usable horizontal part.
const MIN_FACING_SINE: f32 = 1e-3;
/// A character that is placed on the ground while moving into it this fast goes through a normal
/// landing, in m/s.
const MIN_LANDING_SPEED: f32 = 1.0;

impl Tick<'_> {
    /// Samples gravity and finds the contacts at the start of a tick, and frees the body from any solid.
    pub(in crate::motion) fn settle(&mut self) {
        if self.character.is_placed {
            self.sample_gravity();
            self.body.update_contacts();
            self.update_crushers();
            self.depenetrate();
        } else {
            self.place_upright();
        }
    }

    /// Stands the body upright in the gravity at its feet, and moves it out of any solid.
    pub(in crate::motion) fn place_upright(&mut self) {
        let feet = self.character.position;
        let radius = self.body.radius;
        self.body.center = feet;
        self.probe.up = self.character.up;
        self.sample_gravity();
        // Feet that are just under an inner wall, or under a thin one, may be outside the field.
        if self.gravity() == Vec3::ZERO {
            self.body.center = feet + self.gravity_up() * radius;
            self.sample_gravity();
        }
        // Up depends on the position of the lower sphere, and that position depends on up.
        for _ in 0..UP_ITERATIONS {
            self.body.up = self.gravity_up();
            self.body.center = feet + self.gravity_up() * radius;
            self.sample_gravity();
        }

        let facing = self.character.facing;
        self.character.facing = if facing.cross(self.body.up).length() > MIN_FACING_SINE {
            across(facing, self.body.up)
        } else {
            across(self.character.up, self.body.up)
        };
        self.character.up = self.body.up;
        self.character.is_placed = true;
        self.character.ground_velocity = Vec3::ZERO;
        self.start_center = self.body.center;
        self.stand_in_free_space();
        self.character.gravity_up = self.gravity_up();
    }

    /// Moves an upright body out of any solid, and stands it on any ground that it then touches.
    pub(in crate::motion) fn stand_in_free_space(&mut self) {
        self.body.update_contacts();
        self.crouch_if_cramped();
        if self.body.penetration_depth() < self.body.max_substep() {
            self.probe.depenetrate(&mut self.body, None);
        }
        if !self.body.move_to_free_space(self.character.facing) {
            self.events.push(Event::Squeezed);
        }
        self.sample_gravity();

        let margin = self.body.contact_margin();
        let Some(contact) = self.probe.snap_to_ground(&mut self.body, margin) else {
            return;
        };
        if self.character.is_knocked_down() {
            return;
        }
        if self.character.velocity == Vec3::ZERO {
            self.character.velocity = contact.velocity;
        }
        let normal_speed = (self.character.velocity - contact.velocity).dot(contact.ground.normal);
        if normal_speed > -MIN_LANDING_SPEED * self.body.scale {
            self.set_grounded(contact);
        }
    }

    /// Crouches if there is room nearby for that, and none to stand. While crouch is held, any
    /// move that crouching saves is reason enough.
    fn crouch_if_cramped(&mut self) {
        let segment_length = self.settings.crouched_height() - self.body.radius * 2.0;
        if self.body.is_clear() || segment_length >= self.body.segment_length {
            return;
        }
        let mut crouched = self.body.clone();
        crouched.segment_length = segment_length;
        crouched.update_contacts();
        let Some(crouched_move) = distance_to_room(&crouched) else {
            return;
        };
        let is_held = self.input.held.contains(Button::Crouch);
        let should_crouch = distance_to_room(&self.body)
            .is_none_or(|standing_move| is_held && standing_move > crouched_move + crouched.slop());
        if should_crouch {
            self.body = crouched;
            self.start_crouched();
        }
    }
}

/// Returns how far `body` must move to be clear of all solids, if that is within its radius.
fn distance_to_room(body: &Body<'_>) -> Option<f32> {
    let mut moved = body.clone();
    let is_free = moved.depenetrate() && moved.burial().is_none();
    let distance = moved.center.distance(body.center);
    (is_free && distance <= body.radius).then_some(distance)
}
