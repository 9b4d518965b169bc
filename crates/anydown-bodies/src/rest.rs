//! When a body may sleep, and when its rocking is stopped.
//!
//! An engine judges rest by a fixed speed, which a falling body in weak gravity takes long to gain. So a body is kept
//! awake while it falls, or while it is fast for its gravity.
//!
//! A flat face on round ground has one point of contact, which an engine moves a step late. That feeds the rocking
//! of a crate on a planet for ever. So a body that may sleep, that nothing drives, and that has tilted back and forth
//! without getting anywhere, is held until it sleeps. Any push that its rocking cannot explain lets it go.

use anydown::glam::Vec3;

/// Gravity has changed when it differs by this part of what it was.
const GRAVITY_CHANGE: f32 = 0.02;
/// A body may sleep if it is slower than its gravity would make it in this many seconds.
const REST_TIME: f32 = 0.02;
/// With no gravity, a body may sleep below this many metres a second.
const MIN_REST_SPEED: f32 = 1e-3;
/// Metres of lever by which spin is counted as speed.
const SPIN_LEVER: f32 = 0.1;
/// A rocking body stays within this many metres of one place,
const ROCKING_DISTANCE: f32 = 0.06;
/// or if it is large, within this part of its radius of gyration.
const ROCKING_SIZE_SHARE: f32 = 0.4;
/// Each whole swing brings it back to within this many metres of where it began.
const MAX_DRIFT: f32 = 0.04;
/// It tilts at least this many radians a second on each swing. Anything slower does not keep it awake.
const MIN_ROCKING_SPIN: f32 = 0.02;
/// It is held after its tilting has changed direction this many times.
const ROCKING_REVERSALS: u32 = 5;
/// It is held for this many seconds, which is long enough for an engine to put it to sleep.
const HOLD_TIME: f32 = 1.0;
/// A body is falling if its change of velocity is within this part of free fall's.
const FALLING_ERROR: f32 = 0.5;
/// A held body that tips over an edge comes close to that, so it is falling only within this part.
const HELD_FALLING_ERROR: f32 = 0.05;
/// A held body has been pushed if it moves this many times as fast as it ever did while it rocked.
const PUSH_FACTOR: f32 = 1.5;
/// A body that turns about a point this many metres above its centre, or more, hangs and does not rock.
const MIN_PENDULUM_LENGTH: f32 = 0.02;

/// The acceleration by which a drag of `drag` a second slows a body in a step of `dt` seconds, without overshooting.
/// `wind` is the velocity of the medium, less the body's.
pub fn drag_acceleration(drag: f32, wind: Vec3, dt: f32) -> Vec3 {
    let acceleration = wind * (drag / (1.0 + drag * dt));
    if acceleration.is_finite() {
        acceleration
    } else {
        Vec3::ZERO
    }
}

/// A body as a step has left it.
#[derive(Clone, Copy, Debug)]
pub struct AfterStep {
    /// Its centre of mass.
    pub position: Vec3,
    /// The velocity of that centre.
    pub velocity: Vec3,
    /// Its angular velocity, in radians a second.
    pub spin: Vec3,
    /// The square root of its greatest moment of inertia for each kilogram, in metres.
    pub gyration_radius: f32,
    /// It has a joint, a force or a torque of the game's own, or it is not allowed to sleep.
    pub is_driven: bool,
}

/// What to do to a body after a step.
#[derive(Clone, Copy, Debug)]
pub struct Verdict {
    /// Its velocity and its spin must be set to zero.
    pub stops: bool,
    /// Its sleep timer must start again.
    pub stays_awake: bool,
}

/// The recent history of one dynamic body.
#[derive(Clone, Debug, Default)]
pub struct Rest {
    /// Its gravity when it was last awake.
    gravity: Vec3,
    /// Its velocity before this step, or between steps, after the last one.
    velocity: Vec3,
    /// Its spin after the last step.
    spin: Vec3,
    rocking: Option<Rocking>,
}

#[derive(Clone, Copy, Debug)]
struct Rocking {
    /// Where it began.
    place: Vec3,
    /// The tilting spin at the start of the latest swing.
    swing: Vec3,
    /// Where the last swing but one began, and the last.
    turning_points: [Option<Vec3>; 2],
    reversals: u32,
    /// In metres a second.
    top_speed: f32,
    /// Its fastest tilting, in radians a second.
    top_tilting: f32,
    /// Seconds for which it has been held.
    held: f32,
}

impl Rocking {
    fn new(place: Vec3, swing: Vec3) -> Self {
        Self {
            place,
            swing,
            turning_points: [None; 2],
            reversals: 0,
            top_speed: 0.0,
            top_tilting: 0.0,
            held: 0.0,
        }
    }

    fn is_held(&self) -> bool {
        self.reversals >= ROCKING_REVERSALS
    }

    fn goes_on(&self, body: &AfterStep) -> bool {
        let reach = ROCKING_DISTANCE.max(body.gyration_radius * ROCKING_SIZE_SHARE);
        let is_faster = body.velocity.length() > self.top_speed * PUSH_FACTOR
            || body.spin.length() > self.top_tilting * PUSH_FACTOR;
        let is_pushed = self.is_held() && is_faster;
        self.place.distance(body.position) < reach && self.held < HOLD_TIME && !is_pushed
    }

    fn reverse(&mut self, position: Vec3, swing: Vec3) {
        let [same_side, other_side] = self.turning_points;
        let has_drifted = same_side.is_some_and(|before| before.distance(position) > MAX_DRIFT);
        self.reversals = if has_drifted { 1 } else { self.reversals + 1 };
        self.turning_points = [other_side, Some(position)];
        self.swing = swing;
    }
}

impl Rest {
    /// Whether `gravity` differs enough from what the body last felt to wake it.
    pub fn is_changed_by(&self, gravity: Vec3) -> bool {
        gravity.distance(self.gravity) > self.gravity.length() * GRAVITY_CHANGE
    }

    /// Whether the body is being held. A small body on large ground chatters even then, faster than an engine's
    /// sleep threshold, so that should be lifted for the step.
    pub fn is_held(&self) -> bool {
        self.rocking.is_some_and(|rocking| rocking.is_held())
    }

    /// Call this before each step in which the body is awake.
    pub fn before_step(&mut self, gravity: Vec3, velocity: Vec3, spin: Vec3) {
        let is_pushed = velocity != self.velocity || spin != self.spin;
        if is_pushed || self.is_changed_by(gravity) {
            self.rocking = None;
        }
        self.gravity = gravity;
        self.velocity = velocity;
    }

    /// Call this after that step, of `dt` seconds, unless the body has fallen asleep.
    pub fn after_step(&mut self, body: &AfterStep, dt: f32) -> Verdict {
        self.watch_for_rocking(body, dt);
        let free_fall = self.gravity * dt;
        let allowed = free_fall.length()
            * if self.is_held() {
                HELD_FALLING_ERROR
            } else {
                FALLING_ERROR
            };
        let is_falling = (body.velocity - self.velocity).distance(free_fall) < allowed;
        let stops = self.is_held() && !is_falling;
        self.velocity = if stops { Vec3::ZERO } else { body.velocity };
        self.spin = if stops { Vec3::ZERO } else { body.spin };
        let speed = self.velocity.length() + self.spin.length() * SPIN_LEVER;
        let rest_speed = (self.gravity.length() * REST_TIME).max(MIN_REST_SPEED);
        Verdict {
            stops,
            stays_awake: is_falling || speed > rest_speed,
        }
    }

    fn watch_for_rocking(&mut self, body: &AfterStep, dt: f32) {
        let before = self.rocking.take().filter(|rocking| rocking.goes_on(body));
        let Some(up) = (-self.gravity).try_normalize().filter(|_| !body.is_driven) else {
            return;
        };
        let tilting = body.spin.reject_from_normalized(up);
        let rocking = self
            .rocking
            .insert(before.unwrap_or(Rocking::new(body.position, tilting)));
        if rocking.is_held() {
            rocking.held += dt;
            return;
        }
        rocking.top_tilting = rocking.top_tilting.max(tilting.length());
        rocking.top_speed = rocking.top_speed.max(body.velocity.length());
        let hangs =
            body.velocity.dot(tilting.cross(up)) < -MIN_PENDULUM_LENGTH * tilting.length_squared();
        let whirls = body.spin.dot(up).abs() > rocking.top_tilting;
        let has_reversed = tilting.length() > MIN_ROCKING_SPIN && tilting.dot(rocking.swing) <= 0.0;
        if has_reversed && !hangs && !whirls {
            rocking.reverse(body.position, tilting);
        }
    }
}
