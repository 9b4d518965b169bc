use serde::{Deserialize, Serialize};

use super::{Limits, Power};
use crate::invalid::{Invalid, LARGEST, Within, between, not_negative, positive};

/// The least mass in kilograms. The physics divides by it, which overflows for a far smaller one.
const MIN_MASS: f32 = 1e-9;

/// The tuning of a character. In a file, any key may be left out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// Metres from feet to crown; at least twice `radius`.
    pub height: f32,
    /// Metres. A tick is cut into strides of half this, so a thin character costs more.
    pub radius: f32,
    /// Metres a second along the ground.
    pub walk_speed: f32,
    /// Times `walk_speed`, while sprint is held.
    pub sprint_factor: f32,
    /// Metres a second squared on the ground. Low values feel like ice.
    pub acceleration: f32,
    /// Metres a second squared on the ground, with no move asked for.
    pub braking: f32,
    /// Metres a second squared of steering in the air. It adds no speed beyond a run's.
    pub air_acceleration: f32,
    /// Slows flight relative to the last ground, per second.
    pub air_drag: f32,
    /// Metres a second along gravity, relative to the last ground.
    pub max_fall_speed: f32,
    /// Metres a second at take-off. The apex is its square over twice gravity.
    pub jump_speed: f32,
    /// The part of the rising speed that is kept when jump is let go; one gives every jump full height.
    pub jump_cut: f32,
    /// Seconds after walking off an edge in which a jump still works.
    pub coyote_time: f32,
    /// Seconds before landing in which a press of jump is remembered.
    pub jump_buffer: f32,
    /// Degrees of the steepest ground that can be stood on.
    pub max_slope: f32,
    /// Metres of the highest step that is walked up, or down without falling.
    pub step_height: f32,
    /// Degrees a second at which the body turns toward a new up. Motion follows gravity at once.
    pub righting_speed: f32,
    /// Kilograms: how hard it pushes loose bodies, and how far they push it.
    pub mass: f32,
    /// Metres a second squared that a power pulls with.
    pub power_strength: f32,
    /// The plane power keeps the exact normal of flat faces, instead of snapping it to an axis.
    pub exact_plane: bool,
    /// The size of the pool that powers drain.
    pub power_energy: f32,
    /// Energy regained each second while nothing drains it.
    pub power_recharge: f32,
    /// What restricts the directional power.
    pub directional: Limits,
    /// What restricts the plane power.
    pub plane: Limits,
    /// What restricts the tether power.
    pub tether: Limits,
    /// What restricts the flip power.
    pub flip: Limits,
    /// What restricts the surface run power.
    pub surface_run: Limits,
    /// Metres a second along gravity that can be landed at unhurt.
    pub safe_landing_speed: f32,
    /// Health lost for each metre a second over that.
    pub landing_damage: f32,
    /// Metres a second of shove from a loose body that knocks it down.
    pub knock_down_speed: f32,
    /// Seconds that it lies after being knocked down; with zero, it is only hurt.
    pub ragdoll_time: f32,
    /// Seconds before a landing in which a press of dodge counts.
    pub dodge_window: f32,
    /// Seconds after that window in which dodge does nothing. With zero, mashing fails less often.
    pub dodge_lockout: f32,
    /// Seconds of rolling, and of being invulnerable, after a dodge.
    pub roll_time: f32,
    /// Hover: the frequency of the spring that it floats on, in radians a second. A soft one bottoms out.
    pub ride_spring: f32,
    /// Hover: how fast a tilt dies away, per second.
    pub upright_spring: f32,
    /// Flyer: metres a second at full throttle. It gets there at `air_acceleration`.
    pub fly_speed: f32,
    /// Skater: metres a second that pushing reaches. Pumping reaches `sprint_factor` times this.
    pub push_speed: f32,
    /// Skater: metres a second squared of pushing, and of braking.
    pub push_acceleration: f32,
    /// Skater: metres a second squared lost while rolling.
    pub rolling_friction: f32,
    /// Skater: degrees a second of a full carve.
    pub carve_speed: f32,
    /// Skater: the part of its speed that pumping gains for each radian of a transition.
    pub pump_gain: f32,
    /// Skater: a lip this many degrees steep is vert, even if it is not marked.
    pub vert_slope: f32,
    /// Skater: vert air ends if gravity turns this many degrees from what it was at take-off.
    pub vert_break_angle: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            height: 1.8,
            radius: 0.3,
            walk_speed: 5.0,
            sprint_factor: 1.6,
            acceleration: 45.0,
            braking: 55.0,
            air_acceleration: 12.0,
            air_drag: 0.0,
            max_fall_speed: 60.0,
            jump_speed: 5.0,
            jump_cut: 0.5,
            coyote_time: 0.12,
            jump_buffer: 0.12,
            max_slope: 45.0,
            step_height: 0.3,
            righting_speed: 600.0,
            mass: 75.0,
            power_strength: 10.0,
            exact_plane: false,
            power_energy: 100.0,
            power_recharge: 20.0,
            directional: Limits::default(),
            plane: Limits::default(),
            tether: Limits::default(),
            flip: Limits::default(),
            surface_run: Limits::default(),
            safe_landing_speed: 18.0,
            landing_damage: 2.0,
            knock_down_speed: 5.0,
            ragdoll_time: 2.0,
            dodge_window: 0.3,
            dodge_lockout: 0.5,
            roll_time: 0.5,
            ride_spring: 25.0,
            upright_spring: 20.0,
            fly_speed: 20.0,
            push_speed: 8.0,
            push_acceleration: 10.0,
            rolling_friction: 0.0,
            carve_speed: 150.0,
            pump_gain: 0.12,
            vert_slope: 70.0,
            vert_break_angle: 30.0,
        }
    }
}

impl Settings {
    /// Metres from the feet to the eyes, where aim begins: the centre of the capsule's top.
    pub fn eye_height(&self) -> f32 {
        self.height - self.radius
    }

    /// What restricts `power`.
    pub fn limits(&self, power: Power) -> &Limits {
        match power {
            Power::Directional => &self.directional,
            Power::Plane => &self.plane,
            Power::Tether => &self.tether,
            Power::Flip => &self.flip,
            Power::SurfaceRun => &self.surface_run,
        }
    }

    /// Refuses settings that have no meaning. Controllers do this when they are made.
    ///
    /// # Errors
    /// Names the first such setting.
    pub fn check(&self) -> Result<(), Invalid> {
        between("radius", self.radius, 0.01, 100.0)?;
        between("height", self.height, self.radius * 2.0, 1000.0)?;
        between("max_slope", self.max_slope, 0.0, 89.0)?;
        between("jump_cut", self.jump_cut, 0.0, 1.0)?;
        between("step_height", self.step_height, 0.0, self.height)?;
        positive("max_fall_speed", self.max_fall_speed)?;
        positive("righting_speed", self.righting_speed)?;
        between("mass", self.mass, MIN_MASS, LARGEST)
            .and(positive("power_energy", self.power_energy))?;
        positive("ride_spring", self.ride_spring)
            .and(positive("upright_spring", self.upright_spring))?;
        between("vert_slope", self.vert_slope, 0.0, 180.0)?;
        between("vert_break_angle", self.vert_break_angle, 0.0, 180.0)?;
        let keys = ["directional", "plane", "tether", "flip", "surface_run"];
        Power::ALL
            .iter()
            .zip(keys)
            .try_for_each(|(&power, key)| self.limits(power).check().within(key))?;
        let at_least_zero = [
            ("walk_speed", self.walk_speed),
            ("sprint_factor", self.sprint_factor),
            ("acceleration", self.acceleration),
            ("braking", self.braking),
            ("air_acceleration", self.air_acceleration),
            ("air_drag", self.air_drag),
            ("jump_speed", self.jump_speed),
            ("coyote_time", self.coyote_time),
            ("jump_buffer", self.jump_buffer),
            ("power_strength", self.power_strength),
            ("power_recharge", self.power_recharge),
            ("safe_landing_speed", self.safe_landing_speed),
            ("landing_damage", self.landing_damage),
            ("knock_down_speed", self.knock_down_speed),
            ("ragdoll_time", self.ragdoll_time),
            ("dodge_window", self.dodge_window),
            ("dodge_lockout", self.dodge_lockout),
            ("roll_time", self.roll_time),
            ("fly_speed", self.fly_speed),
            ("push_speed", self.push_speed),
            ("push_acceleration", self.push_acceleration),
            ("rolling_friction", self.rolling_friction),
            ("carve_speed", self.carve_speed),
            ("pump_gain", self.pump_gain),
        ];
        at_least_zero
            .into_iter()
            .try_for_each(|(key, value)| not_negative(key, value))
    }
}
