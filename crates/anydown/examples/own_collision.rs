//! A walker on collision of your own, here a list of balls. It needs only the feature `motion`.

use anydown::collision::{Capsule, Collision, Hit, Ray, SurfaceId};
use anydown::glam::Vec3;
use anydown::motion::{Character, Input, Surroundings, Walker};
use anydown::space::Moving;
use anydown::{Field, Pose, Shape, Source};

const TICKS_PER_SECOND: f64 = 60.0;
/// The length of the walk, which is about half a lap.
const TICK_COUNT: u32 = 390;
const TICKS_PER_REPORT: u32 = 39;
/// The minimum squared length of a capsule's axis, in m², so that a sphere does not divide by zero.
const MIN_AXIS_LENGTH_SQUARED: f32 = 1e-12;

struct Ball {
    center: Vec3,
    radius: f32,
}

/// The solid world. A ball's index is its [`SurfaceId`].
struct Balls(Vec<Ball>);

impl Balls {
    /// Returns the hit on the ball with this index, at its closest point to `query_point`.
    fn hit(&self, index: usize, query_point: Vec3, distance: f32) -> Hit {
        let ball = &self.0[index];
        let normal = (query_point - ball.center).normalize_or(Vec3::Y);
        let point = ball.center + normal * ball.radius;
        let mut hit = Hit::new(point, normal, distance, SurfaceId(index as u64));
        hit.curved = true;
        hit
    }

    /// Casts `ray` against the ball with this index. A ray with a radius is a shape cast of a
    /// sphere, which is the same as a raycast against a larger ball.
    fn cast_against(&self, index: usize, ray: &Ray) -> Option<Hit> {
        let ball = &self.0[index];
        let closest_approach = (ball.center - ray.origin).dot(ray.direction);
        let miss_squared = ray.at(closest_approach).distance_squared(ball.center);
        let half_chord_squared = (ball.radius + ray.radius).powi(2) - miss_squared;
        if half_chord_squared < 0.0 {
            return None;
        }
        let entry = (closest_approach - half_chord_squared.sqrt()).max(0.0);
        let exit = closest_approach + half_chord_squared.sqrt();
        if exit < 0.0 || entry > ray.length {
            return None;
        }
        Some(self.hit(index, ray.at(entry), entry))
    }
}

impl Collision for Balls {
    fn contacts(&self, capsule: &Capsule, reach: f32, _time: f64, report: &mut dyn FnMut(Hit)) {
        let axis = capsule.b - capsule.a;
        let length_squared = axis.length_squared().max(MIN_AXIS_LENGTH_SQUARED);
        for (index, ball) in self.0.iter().enumerate() {
            let fraction = (ball.center - capsule.a).dot(axis) / length_squared;
            let closest = capsule.a + axis * fraction.clamp(0.0, 1.0);
            let gap = closest.distance(ball.center) - ball.radius - capsule.radius;
            if gap <= reach {
                report(self.hit(index, closest, gap));
            }
        }
    }

    fn cast(&self, ray: &Ray, _time: f64) -> Option<Hit> {
        (0..self.0.len())
            .filter_map(|index| self.cast_against(index, ray))
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    fn frame(&self, surface: SurfaceId, _time: f64) -> Option<Moving> {
        let ball = self.0.get(surface.0 as usize)?;
        Some(Moving::still(Pose::at(ball.center)))
    }
}

fn main() -> Result<(), anydown::Invalid> {
    let gravity = Field::new([Source::new("home", Shape::sphere(10.0))], [], [])?;
    let planet = Ball {
        center: Vec3::ZERO,
        radius: 10.0,
    };
    let hill = Ball {
        center: Vec3::new(7.5, 0.0, 0.0),
        radius: 3.0,
    };
    let ground = Balls(vec![planet, hill]);

    let walker = Walker::default();
    let forward = Input::default().moving([0.0, 1.0]);
    let mut character = Character::new([0.0, 10.0, 0.0], Vec3::X);
    for tick in 0..=TICK_COUNT {
        let time = f64::from(tick) / TICKS_PER_SECOND;
        let surroundings = Surroundings::new(&gravity, &ground, time, 1.0 / TICKS_PER_SECOND);
        walker.step(&mut character, &forward, &surroundings);
        if tick % TICKS_PER_REPORT == 0 {
            println!(
                "{:?} at {:6.2}, with up {:5.2}",
                character.stance, character.position, character.up
            );
        }
    }
    Ok(())
}
