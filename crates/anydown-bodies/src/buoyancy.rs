//! Buoyancy by Archimedes' principle, and the drag of water.
//!
//! A body's volume is divided into a coarse grid of cells. On each step:
//!
//! 1. Find how much of each cell is under water, along gravity.
//! 2. Lift the body by the weight of that water, at its centroid.
//! 3. Drag the body toward the water's velocity. The implicit Euler method keeps even a very light
//!    body stable.

use anydown::glam::{IVec3, Mat3, Vec3};
use anydown::motion::Volumes;
use anydown::space::{Aabb, Moving};

/// The density of a ragdoll's parts, in kg/m³. A person only just floats.
pub const RAGDOLL_DENSITY: f32 = 950.0;

/// The number of cells along each axis.
const CELLS_PER_AXIS: i32 = 4;
/// The number of samples along each axis of a cell, to find how much of it the body fills.
const SAMPLES_PER_AXIS: i32 = 4;
/// The linear drag on a body that is as dense as the water, per second.
const LINEAR_DRAG: f32 = 2.0;
/// Half of the coefficient of quadratic drag.
const HALF_DRAG_COEFFICIENT: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
struct Cell {
    /// The centroid of the part that the body fills, in the body's frame.
    center: Vec3,
    /// The fraction of the body's volume that is in the cell.
    share: f32,
}

/// A body's volume, and how it is distributed.
#[derive(Clone, Debug)]
pub struct Buoyancy {
    cells: Vec<Cell>,
    bounds: Aabb,
    /// The volume in m³.
    volume: f32,
}

/// The state of a body at the start of a step, in world space.
#[derive(Clone, Copy, Debug)]
pub struct FloatingBody {
    /// The pose of the body's frame, the velocity of that frame's origin, and the spin.
    pub motion: Moving,
    /// The centre of mass.
    pub center: Vec3,
    /// The mass in kilograms.
    pub mass: f32,
    /// The inverse of the inertia tensor about the centre of mass.
    pub inverse_inertia: Mat3,
    /// The body's gravity, which is applied to it separately.
    pub gravity: Vec3,
}

/// What water does to a body during one step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WaterAcceleration {
    /// The acceleration from buoyancy, in m/s². It is constant for a body at rest, so add it to
    /// the gravity that a [`SleepTracker`](crate::SleepTracker) gets.
    pub lift: Vec3,
    /// The acceleration from drag, in m/s².
    pub drag: Vec3,
    /// The angular acceleration, in rad/s².
    pub angular: Vec3,
}

/// The water that a body displaces.
#[derive(Default)]
struct Displaced {
    /// The mass in kilograms.
    mass: f32,
    /// The sum of each mass times its offset from the body's centre of mass.
    moment: Vec3,
    momentum: Vec3,
    /// The mass that is displaced for each further metre that the body sinks.
    mass_per_metre: f32,
}

fn grid(count: i32) -> impl Iterator<Item = Vec3> {
    (0..count * count * count).map(move |index| {
        IVec3::new(
            index % count,
            index / count % count,
            index / (count * count),
        )
        .as_vec3()
    })
}

impl Buoyancy {
    /// Samples a body of `volume` m³. `bounds` and the points that are passed to `contains` are in
    /// the body's frame.
    pub fn new(bounds: Aabb, volume: f32, contains: impl Fn(Vec3) -> bool) -> Self {
        let cell_size = bounds.size() / CELLS_PER_AXIS as f32;
        let mut cells = Vec::new();
        for cell in grid(CELLS_PER_AXIS) {
            let mut sum = Vec3::ZERO;
            let mut count = 0.0;
            for sample in grid(SAMPLES_PER_AXIS) {
                let point =
                    bounds.min + (cell + (sample + 0.5) / SAMPLES_PER_AXIS as f32) * cell_size;
                if contains(point) {
                    sum += point;
                    count += 1.0;
                }
            }
            if count > 0.0 {
                cells.push(Cell {
                    center: sum / count,
                    share: count,
                });
            }
        }
        // A body can be so thin that no sample is inside it.
        if cells.is_empty() {
            cells.push(Cell {
                center: bounds.center(),
                share: 1.0,
            });
        }
        let total: f32 = cells.iter().map(|cell| cell.share).sum();
        for cell in &mut cells {
            cell.share /= total;
        }
        Self {
            cells,
            bounds,
            volume,
        }
    }

    /// Returns what the water in `volumes` does to the body over the step that begins at `time` and
    /// lasts `dt` seconds. Returns `None` if the body is dry.
    pub fn acceleration(
        &self,
        body: &FloatingBody,
        volumes: &dyn Volumes,
        time: f64,
        dt: f32,
    ) -> Option<WaterAcceleration> {
        let water = self.displaced(body, volumes, time)?;
        let mass_ratio = water.mass / body.mass;
        let lift = -body.gravity * mass_ratio;
        let torque = water.moment.cross(-body.gravity);

        let slip = body.motion.velocity_at(body.center) - water.momentum / water.mass;
        let length = libm::cbrtf(self.volume);
        let drag_rate = (LINEAR_DRAG + HALF_DRAG_COEFFICIENT * slip.length() / length) * mass_ratio;
        // The surface acts as a spring, which is stiff for a light body.
        let stiffness = body.gravity.length() * water.mass_per_metre / body.mass;
        let damping = drag_rate + stiffness * dt;
        let rate = damping / (1.0 + damping * dt);
        let drag = -(slip + (body.gravity + lift) * dt) * rate;
        let righting = body.inverse_inertia * torque;
        let angular = righting - (body.motion.spin + righting * dt) * rate;
        (lift + drag + angular)
            .is_finite()
            .then_some(WaterAcceleration {
                lift,
                drag,
                angular,
            })
    }

    fn displaced(
        &self,
        body: &FloatingBody,
        volumes: &dyn Volumes,
        time: f64,
    ) -> Option<Displaced> {
        let pose = &body.motion.pose;
        let radius = self.bounds.size().length() * 0.5;
        volumes.water(pose.to_world(self.bounds.center()), radius, time)?;

        let up = (-body.gravity).normalize_or(pose.rotation * Vec3::Y);
        let cell_size = self.bounds.size() / CELLS_PER_AXIS as f32;
        let height = (pose.rotation.conjugate() * up).abs().dot(cell_size);
        let mut water = Displaced::default();
        for cell in &self.cells {
            let center = pose.to_world(cell.center);
            let bottom = center - up * (height * 0.5);
            let Some(immersion) = volumes.immersion(bottom, up, height, time) else {
                continue;
            };
            let mass_per_metre = immersion.density * self.volume * cell.share / height;
            let mass = mass_per_metre * immersion.length();
            water.mass += mass;
            water.moment += (center - body.center) * mass;
            water.momentum += immersion.velocity * mass;
            if immersion.top < height {
                water.mass_per_metre += mass_per_metre;
            }
        }
        (water.mass > 0.0).then_some(water)
    }
}
