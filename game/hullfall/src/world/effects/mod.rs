//! Visual effects: particles that fall along the local gravity, flashes of light, and trails.
//!
//! | file | job |
//! | --- | --- |
//! | `sprites` | immediate-mode quads with procedural shapes, all in one draw call |
//! | `burst`, `particles` | describing particles, and simulating and drawing them |
//! | `lights` | the brief lights of shots and explosions |
//! | `trail`, `speed_lines` | the streaks that show speed |
//! | `motion`, `movement` | noticing shifts and landings, and their effects |
//! | `combat` | the effects of shots, hits, explosions and deaths |
//! | `pickups` | the sandbox's effects |
//!
//! A player who has turned screen shake off also gets dimmer flashes, no flashing lights, no flicker and no
//! speed lines.

mod burst;
pub(super) mod combat;
mod lights;
mod motion;
pub(super) mod movement;
mod particles;
mod pickups;
mod speed_lines;
mod sprites;
mod trail;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

pub(super) use self::burst::{Burst, Look, Origin, Spread};
pub(super) use self::motion::MotionTracker;
pub(super) use self::pickups::sparkle;
pub(super) use self::sprites::{Shape, Sprite, Sprites};
pub(super) use self::trail::Trail;

use self::lights::Lights;
use self::particles::Particles;
use super::Submit;
use super::glow::Glow;
use super::models::ModelQueue;
use crate::base::FramePhase;
use crate::camera::View;
use crate::session::Session;
use crate::session::saves::Saves;

/// The opacity of a flash for a player who has turned screen shake off, as a fraction of the usual.
const CALM_FLASH_OPACITY: f32 = 0.3;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((sprites::plugin, lights::plugin))
        .init_resource::<Particles>()
        .add_systems(
            Update,
            (
                particles::advance.in_set(FramePhase::Follow),
                (pickups::emit, speed_lines::draw).in_set(FramePhase::DrawWorld),
                particles::draw.after(FramePhase::DrawWorld).before(Submit),
            ),
        );
}

/// Everything that a system needs to draw figures and to start effects.
#[derive(SystemParam)]
pub(crate) struct Painter<'w> {
    pub(super) view: ResMut<'w, View>,
    pub(super) models: ResMut<'w, ModelQueue>,
    pub(super) sprites: ResMut<'w, Sprites>,
    pub(super) glow: ResMut<'w, Glow>,
    session: Res<'w, Session>,
    saves: Res<'w, Saves>,
    particles: ResMut<'w, Particles>,
    lights: ResMut<'w, Lights>,
}

impl Painter<'_> {
    /// Returns whether the player's comfort settings ask for gentler effects.
    pub(super) fn is_calm(&self) -> bool {
        !self.saves.settings().shake
    }

    /// Returns the factor on the strength of anything that flashes.
    pub(super) fn flash_strength(&self) -> f32 {
        if self.is_calm() {
            CALM_FLASH_OPACITY
        } else {
            1.0
        }
    }

    /// Returns an origin for particles at `position`, with the gravity there and the floor that it pulls toward.
    pub(super) fn origin(&self, position: Vec3) -> Origin {
        Origin::in_field(position, &self.session)
    }

    pub(super) fn emit(&mut self, origin: &Origin, mut burst: Burst) {
        if burst.look.is_flash() {
            burst.color.alpha *= self.flash_strength();
        }
        self.particles.emit(origin, &burst);
    }

    /// Returns how many particles are due in this frame, from a steady stream of `rate` a second.
    pub(super) fn due(&mut self, rate: f32) -> u32 {
        self.particles.round_randomly(rate * self.session.dt())
    }

    /// Lights the surroundings of `origin` for a moment.
    fn light(&mut self, origin: &Origin, color: Color, lumens: f32, seconds: f32) {
        if !self.is_calm() {
            self.lights.flash(origin, color, lumens, seconds);
        }
    }

    /// Shakes the camera by `trauma` if it is within `radius` of `position`, and by less beyond.
    fn shake(&mut self, position: Vec3, radius: f32, trauma: f32) {
        let closeness = (radius / position.distance(self.view.position())).min(1.0);
        self.view.shake.add_trauma(trauma * closeness * closeness);
    }
}
