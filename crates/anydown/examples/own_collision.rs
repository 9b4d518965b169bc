//! A walker over collision of your own, which here is a list of balls. It needs only the feature `motion`.

use anydown::collision::{Capsule, Collision, Hit, Ray, SurfaceId};
use anydown::glam::Vec3;
use anydown::motion::{Character, Input, Surroundings, Walker};
use anydown::space::Moving;
use anydown::{Field, Pose, Shape, Source};

/// Each one's centre and radius.
struct Balls(Vec<(Vec3, f32)>);

impl Balls {
    fn hit(&self, ball: usize, toward: Vec3, distance: f32) -> Hit {
        let (center, radius) = self.0[ball];
        let normal = (toward - center).normalize_or(Vec3::Y);
        let mut hit = Hit::new(
            center + normal * radius,
            normal,
            distance,
            SurfaceId(ball as u64),
        );
        hit.curved = true;
        hit
    }
}

impl Collision for Balls {
    fn contacts(&self, capsule: &Capsule, reach: f32, _time: f64, found: &mut dyn FnMut(Hit)) {
        for (ball, &(center, radius)) in self.0.iter().enumerate() {
            let axis = capsule.b - capsule.a;
            let nearest = capsule.a
                + axis
                    * ((center - capsule.a).dot(axis) / axis.length_squared().max(1e-12))
                        .clamp(0.0, 1.0);
            let gap = nearest.distance(center) - radius - capsule.radius;
            if gap <= reach {
                found(self.hit(ball, nearest, gap));
            }
        }
    }

    fn cast(&self, ray: &Ray, _time: f64) -> Option<Hit> {
        let meet = |(ball, &(center, radius)): (usize, &(Vec3, f32))| {
            let ahead = (center - ray.origin).dot(ray.direction);
            let half_chord =
                ((radius + ray.radius).powi(2) - ray.at(ahead).distance_squared(center)).sqrt();
            let distance = (ahead - half_chord).max(0.0);
            (ahead + half_chord >= 0.0 && distance <= ray.length)
                .then(|| self.hit(ball, ray.at(distance), distance))
        };
        self.0
            .iter()
            .enumerate()
            .filter_map(meet)
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    fn frame(&self, surface: SurfaceId, _time: f64) -> Option<Moving> {
        self.0
            .get(surface.0 as usize)
            .map(|&(center, _)| Moving::still(Pose::at(center)))
    }
}

fn main() -> Result<(), anydown::Invalid> {
    let gravity = Field::new([Source::new("home", Shape::sphere(10.0))], [], [])?;
    let ground = Balls(vec![(Vec3::ZERO, 10.0), (Vec3::new(7.5, 0.0, 0.0), 3.0)]);
    let (walker, mut character) = (Walker::default(), Character::new([0.0, 10.0, 0.0], Vec3::X));
    for tick in 0..=390 {
        let around = Surroundings::new(&gravity, &ground, f64::from(tick) / 60.0, 1.0 / 60.0);
        walker.step(
            &mut character,
            &Input::default().moving([0.0, 1.0]),
            &around,
        );
        if tick % 39 == 0 {
            println!(
                "{:?} at {:6.2}, with up {:5.2}",
                character.stance, character.position, character.up
            );
        }
    }
    Ok(())
}
