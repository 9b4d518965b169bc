//! What a move can read and ask about the character and the world.

use glam::Vec3;

use super::MoveId;
use crate::collision::{Capsule, Hit, Ray};
use crate::motion::power::UNLIMITED_RANGE;
use crate::motion::tick::Tick;
use crate::motion::{Character, ControllerKind, Event, Immersion, Input, Settings, Surroundings};

/// A move's access to one character during one tick.
///
/// Positions are those of the centre of the capsule's lower sphere, about which the body rotates.
/// Queries pass through whatever the character does. A value that is not finite is ignored.
pub struct MoveContext<'t, 'a> {
    pub(super) tick: &'t mut Tick<'a>,
    id: MoveId,
    range: Option<f32>,
}

impl<'t, 'a> MoveContext<'t, 'a> {
    pub(super) fn new(tick: &'t mut Tick<'a>, id: MoveId, range: Option<f32>) -> Self {
        Self { tick, id, range }
    }

    /// Returns the character. Its position, up and gravity are those of the last tick; use
    /// [`Self::center`], [`Self::body_up`] and [`Self::gravity`] for the present ones.
    pub fn character(&self) -> &Character {
        self.tick.character
    }

    /// Returns the controller's settings.
    pub fn settings(&self) -> &'a Settings {
        self.tick.settings
    }

    /// Returns the gravity, collision, volumes and timing of the tick.
    pub fn surroundings(&self) -> &'a Surroundings<'a> {
        self.tick.surroundings
    }

    /// Returns the player's input.
    pub fn input(&self) -> &Input {
        &self.tick.input
    }

    /// Returns the controller that runs the tick, or `None` while the character is knocked down.
    pub fn controller(&self) -> Option<ControllerKind> {
        self.tick.effects.controller
    }

    /// Returns whether the controller is the walker or the hover controller.
    pub fn is_on_foot(&self) -> bool {
        matches!(
            self.controller(),
            Some(ControllerKind::Walker | ControllerKind::Hover)
        )
    }

    /// Returns the active move that has taken over the character's motion, if any.
    pub fn driver(&self) -> Option<MoveId> {
        self.character().moves.driver()
    }

    /// Returns the length of the tick, in seconds.
    pub fn dt(&self) -> f32 {
        self.tick.dt
    }

    /// Returns the body's scene time: the start of the tick, or its end once the body has moved.
    pub fn time(&self) -> f64 {
        self.tick.body.time
    }

    /// Returns the scene time at which the tick ends.
    pub fn end_time(&self) -> f64 {
        self.surroundings().end_time()
    }

    /// Returns the seconds since this move started. It is zero on the first tick.
    pub fn elapsed(&self) -> f32 {
        self.character().moves.elapsed(self.id).unwrap_or(0.0)
    }

    /// Returns the centre of the capsule's lower sphere.
    pub fn center(&self) -> Vec3 {
        self.tick.body.center
    }

    /// Returns the position of the feet.
    pub fn feet(&self) -> Vec3 {
        self.center() - self.body_up() * self.tick.body.radius
    }

    /// Returns the capsule. Its first end is the lower one.
    pub fn capsule(&self) -> Capsule {
        self.capsule_at(self.center())
    }

    fn capsule_at(&self, center: Vec3) -> Capsule {
        let body = &self.tick.body;
        Capsule {
            a: center,
            b: center + body.up * body.segment_length,
            radius: body.radius,
        }
    }

    /// Returns the height of the capsule now, in metres.
    pub fn height(&self) -> f32 {
        self.character().height(self.settings())
    }

    /// Returns the velocity in world space.
    pub fn velocity(&self) -> Vec3 {
        self.character().velocity
    }

    /// Returns the gravity at the body, in m/s².
    pub fn gravity(&self) -> Vec3 {
        self.tick.gravity()
    }

    /// Returns the unit vector opposite to gravity.
    pub fn up(&self) -> Vec3 {
        self.tick.gravity_up()
    }

    /// Returns the unit vector from feet to head, which may lag behind [`Self::up`].
    pub fn body_up(&self) -> Vec3 {
        self.tick.body.up
    }

    /// Returns the horizontal unit vector along which forward on the stick moves.
    pub fn forward(&self) -> Vec3 {
        self.tick.horizontal_forward()
    }

    /// Returns the stick as a horizontal vector in the world, with a length of at most one.
    pub fn stick(&self) -> Vec3 {
        self.tick.stick()
    }

    /// Returns the aim as a unit vector. It is straight ahead if the input has none.
    pub fn aim(&self) -> Vec3 {
        self.input().aim.unwrap_or(self.character().facing)
    }

    /// Returns whether a character can stand on a surface with this normal.
    pub fn is_walkable(&self, normal: Vec3) -> bool {
        self.tick.probe.is_walkable(normal)
    }

    /// Returns the first hit of a raycast or a sphere cast.
    pub fn cast(&self, ray: Ray) -> Option<Hit> {
        self.tick.body.cast(ray)
    }

    /// Returns the surface along the aim from the eyes, if it is within the move's range.
    pub fn aimed_surface(&self) -> Option<Hit> {
        let length = self.range.unwrap_or(UNLIMITED_RANGE);
        self.cast(Ray::new(self.capsule().b, self.aim(), length))
    }

    /// Reports each surface that would be within `reach` metres of the capsule at `center`.
    pub fn contacts_at(&self, center: Vec3, reach: f32, mut report: impl FnMut(Hit)) {
        let body = &self.tick.body;
        let mut report_if_solid = |hit: Hit| {
            let is_usable = hit.normal.is_normalized() && hit.distance.is_finite();
            if is_usable && body.filter.includes(hit.surface, hit.groups) && hit.is_front() {
                report(hit);
            }
        };
        let capsule = self.capsule_at(center);
        body.collision
            .contacts(&capsule, reach, body.time, &mut report_if_solid);
    }

    /// Returns where the capsule would end if it were at `center` and moved by `offset`, sliding
    /// along whatever it meets. Nothing really moves, and no time passes.
    pub fn test_slide(&self, center: Vec3, offset: Vec3) -> Vec3 {
        if !(center + offset).is_finite() {
            return center;
        }
        let mut body = self.tick.body.clone();
        body.center = center;
        let count = body.substep_count(offset.length());
        for _ in 0..count {
            let start = body.center;
            body.translate(offset / count as f32);
            if !body.depenetrate() {
                return start;
            }
        }
        body.center
    }

    /// Returns the water on the upright line from the feet to the standing height.
    pub fn immersion(&self) -> Option<Immersion> {
        self.immersion_at(self.center())
    }

    /// Returns what [`Self::immersion`] would with the capsule at `center`.
    pub fn immersion_at(&self, center: Vec3) -> Option<Immersion> {
        let feet = center - self.up() * self.settings().radius;
        let volumes = self.surroundings().volumes?;
        volumes.immersion(feet, self.up(), self.settings().height, self.time())
    }

    /// Takes `amount` from the energy pool. Returns false, and takes nothing, if there is too little.
    pub fn spend_energy(&mut self, amount: f32) -> bool {
        let fraction = amount / self.settings().power_energy;
        self.tick.character.powers.spend(fraction)
    }

    /// Reports an [`Event::MoveSignal`], whose `code` and `value` mean what the move says they do.
    pub fn signal(&mut self, code: u32, value: f32) {
        let id = self.id;
        self.tick.events.push(Event::MoveSignal { id, code, value });
    }
}
