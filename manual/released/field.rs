//! The field alone: a stone thrown round a ring. It needs none of this crate's features.

use anydown::glam::Vec3;
use anydown::{Field, Layer, Query, Shape, Source};

fn main() -> Result<(), anydown::Invalid> {
    let mut field = Field::default();
    field.add(
        Source::new("ring", Shape::torus(12.0, 3.0))
            .above([Layer::constant().until(4.0), Layer::inverse_square()]),
    )?;
    field.add(
        Source::new("moon", Shape::sphere(2.0))
            .at([0.0, 14.0, 0.0])
            .strength(4.0),
    )?;

    let (mut position, mut velocity, dt) = (
        Vec3::new(18.0, 0.0, 0.0),
        Vec3::new(0.0, 7.5, 1.0),
        1.0 / 60.0,
    );
    for tick in 0..=240 {
        let sample = field.sample(Query::new(position, f64::from(tick) * f64::from(dt)));
        if let Some(source) = sample
            .source
            .and_then(|id| field.source(id))
            .filter(|_| tick % 30 == 0)
        {
            println!(
                "{position:6.2}: {:.2} m above {}, pulled by {:6.2}",
                sample.height, source.name, sample.gravity
            );
        }
        velocity += sample.gravity * dt;
        position += velocity * dt;
    }
    Ok(())
}
