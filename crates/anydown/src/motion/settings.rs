//! The settings that all controllers share.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Limits, Power};
use crate::invalid::{
    Checked, Invalid, LARGEST, Within, between, not_negative, not_zero, positive,
};

/// The minimum mass, in kilograms. The physics divides by the mass, so a far smaller one overflows.
const MIN_MASS: f32 = 1e-9;
/// The default radius of the capsule, in metres.
const DEFAULT_RADIUS: f32 = 0.3;
/// The minimum radius of the capsule, in metres.
const MIN_RADIUS: f32 = 0.01;
/// The maximum radius of the capsule, in metres.
const MAX_RADIUS: f32 = 100.0;
/// The maximum height of the capsule, in metres.
const MAX_HEIGHT: f32 = 1000.0;
/// The upper limit on `max_slope`, in degrees. Its tangent must be finite.
const MAX_SLOPE_LIMIT: f32 = 89.0;
/// The default `crouch_height`, as a fraction of `height`.
const DEFAULT_CROUCH_FRACTION: f32 = 1.1 / 1.8;

/// What decides the direction in which a character on foot faces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Face {
    /// The body faces the input's heading, and sideways on the stick strafes.
    #[default]
    Input,
    /// The body turns to where it runs. The stick stays relative to the input's heading.
    Movement,
}

/// The settings of a character's controller. In a file, any key may be left out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The capsule's height, in metres. It must be at least twice `radius`.
    pub height: f32,
    /// The capsule's radius, in metres. A substep moves at most half of this, so a thin character
    /// takes longer to simulate.
    pub radius: f32,
    /// The speed along the ground, in m/s.
    pub walk_speed: f32,
    /// The factor on `walk_speed` while sprint is held.
    pub sprint_factor: f32,
    /// The acceleration on the ground, in m/s². A low value makes the ground as slippery as ice.
    pub acceleration: f32,
    /// The deceleration on the ground when there is no movement input, in m/s².
    pub braking: f32,
    /// The acceleration of air control, in m/s². It adds no speed beyond the running speed.
    pub air_acceleration: f32,
    /// The drag in the air, per second. It acts on the velocity relative to the last ground.
    pub air_drag: f32,
    /// The maximum speed along gravity, relative to the last ground, in m/s.
    pub max_fall_speed: f32,
    /// The upward speed at the start of a jump, in m/s. The jump's height is the square of this,
    /// divided by twice the gravity.
    pub jump_speed: f32,
    /// The fraction of the upward speed that is kept when jump is released. With one, every jump
    /// has its full height.
    pub jump_cut: f32,
    /// The time after walking off an edge in which a jump still works, in seconds.
    pub coyote_time: f32,
    /// The time before landing in which a press of jump is remembered, in seconds.
    pub jump_buffer: f32,
    /// The angle of the steepest walkable slope, in degrees.
    pub max_slope: f32,
    /// The highest step that the character walks up, or walks down without falling, in metres.
    pub step_height: f32,
    /// The rate at which the body rotates toward a new up, in degrees per second. Movement follows
    /// the new gravity at once.
    pub righting_speed: f32,
    /// The mass, in kilograms. It decides how hard the character pushes loose bodies, and how far
    /// they push it.
    pub mass: f32,
    /// The strength of a power's gravity, in m/s².
    pub power_strength: f32,
    /// Whether the plane power uses the exact normal of a flat face, instead of snapping it to an
    /// axis.
    pub exact_plane: bool,
    /// The size of the energy pool that powers drain.
    pub power_energy: f32,
    /// The energy regained per second while no power drains the pool.
    pub power_recharge: f32,
    /// The limits of the directional power.
    pub directional: Limits,
    /// The limits of the plane power.
    pub plane: Limits,
    /// The limits of the tether power.
    pub tether: Limits,
    /// The limits of the flip power.
    pub flip: Limits,
    /// The limits of the surface run power.
    pub surface_run: Limits,
    /// The fastest landing that does no damage, in m/s into the surface.
    pub safe_landing_speed: f32,
    /// The health lost for each m/s above `safe_landing_speed` or `knock_down_speed`.
    pub landing_damage: f32,
    /// The change of velocity above which a hit from a loose body knocks the character down, in
    /// m/s.
    pub knock_down_speed: f32,
    /// The length of a knockdown, in seconds. With zero, the character is hurt but stays on its
    /// feet.
    pub ragdoll_time: f32,
    /// The time before a landing in which a press of dodge counts, in seconds.
    pub dodge_window: f32,
    /// The time after the dodge window in which dodge does nothing, in seconds. With zero, mashing
    /// the button fails less often.
    pub dodge_lockout: f32,
    /// The time for which a dodge makes the character roll and be invulnerable, in seconds.
    pub roll_time: f32,
    /// The frequency of the spring that a hover character floats on, in radians per second. A soft
    /// spring bottoms out.
    pub ride_spring: f32,
    /// The rate at which a hover character's tilt decays, per second.
    pub upright_spring: f32,
    /// A flyer's speed at full throttle, in m/s. It accelerates at `air_acceleration`.
    pub fly_speed: f32,
    /// The speed that a skater reaches by pushing, in m/s. Pumping reaches `sprint_factor` times
    /// this.
    pub push_speed: f32,
    /// A skater's acceleration when pushing, and deceleration when braking, in m/s².
    pub push_acceleration: f32,
    /// A skater's deceleration while rolling, in m/s².
    pub rolling_friction: f32,
    /// A skater's turn rate in a full carve, in degrees per second.
    pub carve_speed: f32,
    /// The fraction of its speed that a skater gains by pumping through one radian of a transition.
    pub pump_gain: f32,
    /// The slope from which a lip is vert even if it is not marked, in degrees.
    pub vert_slope: f32,
    /// The angle by which gravity must turn after take-off to end a skater's vert air, in degrees.
    pub vert_break_angle: f32,
    /// What decides the direction in which a character on foot faces.
    pub face: Face,
    /// The rate at which the body turns to where it runs, or back to its heading after a move, in
    /// degrees per second.
    pub face_speed: f32,
    /// The capsule's height while crouching, in metres. With `None`, it is 61% of `height`, which
    /// is 1.1 by default.
    pub crouch_height: Option<f32>,
    /// The factor on `walk_speed` while crouching.
    pub crouch_factor: f32,
    /// The number of jumps that can be made in the air before landing again.
    pub air_jumps: u32,
    /// The fastest fall along a touched wall, in m/s. With zero, a wall does not slow a fall.
    pub wall_slide_speed: f32,
    /// The speed away from the wall of a wall jump, in m/s. With zero, there are no wall jumps.
    pub wall_jump_speed: f32,
    /// The highest ledge above the feet that a character in the air pulls up onto, in metres. With
    /// zero, it does so only from water or at the top of a climb.
    pub mantle_height: f32,
    /// The time that pulling up onto a ledge takes, in seconds.
    pub mantle_time: f32,
    /// The speed along a climbable wall, in m/s.
    pub climb_speed: f32,
    /// The speed through water, in m/s. Sprinting multiplies it by `sprint_factor`.
    pub swim_speed: f32,
    /// Whether a character on foot grinds on a rail that it lands on, as a skater does.
    pub grind_on_foot: bool,
    /// The normal of a plane that holds the character and its gravity, for a side-on game. The
    /// plane is the one in which the character starts.
    pub plane_lock: Option<Vec3>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            height: 1.8,
            radius: DEFAULT_RADIUS,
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
            face: Face::Input,
            face_speed: 720.0,
            crouch_height: None,
            crouch_factor: 0.5,
            air_jumps: 0,
            wall_slide_speed: 0.0,
            wall_jump_speed: 0.0,
            mantle_height: 0.0,
            mantle_time: 0.4,
            climb_speed: 2.0,
            swim_speed: 3.0,
            grind_on_foot: false,
            plane_lock: None,
        }
    }
}

impl Settings {
    /// Returns the character's size relative to the default one. Every built-in tolerance, of length
    /// or of speed, is multiplied by it.
    pub fn scale(&self) -> f32 {
        self.radius / DEFAULT_RADIUS
    }

    /// Returns the height of the eyes above the feet, in metres. The aim starts there, at the
    /// centre of the capsule's upper sphere.
    pub fn eye_height(&self) -> f32 {
        self.height - self.radius
    }

    /// Returns the capsule's height while crouching, in metres.
    pub(crate) fn crouched_height(&self) -> f32 {
        let default = (self.height * DEFAULT_CROUCH_FRACTION).max(self.radius * 2.0);
        self.crouch_height.unwrap_or(default)
    }

    /// Returns the limits of `power`.
    pub fn limits(&self, power: Power) -> &Limits {
        match power {
            Power::Directional => &self.directional,
            Power::Plane => &self.plane,
            Power::Tether => &self.tether,
            Power::Flip => &self.flip,
            Power::SurfaceRun => &self.surface_run,
        }
    }

    /// Validates the settings. Each controller's constructor calls this.
    ///
    /// # Errors
    /// Returns an error that names the first invalid setting.
    pub fn check(&self) -> Result<(), Invalid> {
        between("radius", self.radius, MIN_RADIUS, MAX_RADIUS)?;
        because(
            between("height", self.height, self.radius * 2.0, MAX_HEIGHT),
            "it must be at least twice `radius`",
        )?;
        between("max_slope", self.max_slope, 0.0, MAX_SLOPE_LIMIT)?;
        between("jump_cut", self.jump_cut, 0.0, 1.0)?;
        because(
            between("step_height", self.step_height, 0.0, self.height),
            "it must be at most `height`",
        )?;
        positive("max_fall_speed", self.max_fall_speed)?;
        positive("righting_speed", self.righting_speed)?;
        between("mass", self.mass, MIN_MASS, LARGEST)?;
        positive("power_energy", self.power_energy)?;
        positive("ride_spring", self.ride_spring)?;
        positive("upright_spring", self.upright_spring)?;
        between("vert_slope", self.vert_slope, 0.0, 180.0)?;
        between("vert_break_angle", self.vert_break_angle, 0.0, 180.0)?;
        if let Some(height) = self.crouch_height {
            because(
                between("crouch_height", height, self.radius * 2.0, self.height),
                "it must be from twice `radius` to `height`",
            )?;
        }
        if let Some(normal) = self.plane_lock {
            not_zero("plane_lock", normal)?;
        }
        positive("face_speed", self.face_speed)?;
        positive("mantle_time", self.mantle_time)?;
        let keys = ["directional", "plane", "tether", "flip", "surface_run"];
        for (&power, key) in Power::ALL.iter().zip(keys) {
            self.limits(power).check().within(key)?;
        }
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
            ("crouch_factor", self.crouch_factor),
            ("wall_slide_speed", self.wall_slide_speed),
            ("wall_jump_speed", self.wall_jump_speed),
            ("mantle_height", self.mantle_height),
            ("climb_speed", self.climb_speed),
            ("swim_speed", self.swim_speed),
        ];
        for (key, value) in at_least_zero {
            not_negative(key, value)?;
        }
        Ok(())
    }
}

/// Adds to the fix of a failed check the `reason` for its limits, when other keys set them.
fn because(checked: Checked, reason: &str) -> Checked {
    checked.map_err(|mut error| {
        error.fix = format!("{}, since {reason}", error.fix);
        error
    })
}
