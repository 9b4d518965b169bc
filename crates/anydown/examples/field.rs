//! Uses the gravity field alone, to throw a stone round a ring. It needs none of this crate's features.

use anydown::glam::Vec3;
use anydown::{Field, Layer, Query, Shape, Source};

/// The duration of a tick, in seconds.
const DT: f32 = 1.0 / 60.0;
const LAST_TICK: u32 = 240;
const TICKS_PER_REPORT: u32 = 30;

fn main() -> Result<(), anydown::Invalid> {
    let ring = Source::new("ring", Shape::torus(12.0, 3.0))
        .above([Layer::constant().until(4.0), Layer::inverse_square()]);
    let moon = Source::new("moon", Shape::sphere(2.0))
        .at([0.0, 14.0, 0.0])
        .strength(4.0);
    let mut field = Field::default();
    field.add(ring)?;
    field.add(moon)?;

    let mut position = Vec3::new(18.0, 0.0, 0.0);
    let mut velocity = Vec3::new(0.0, 7.5, 1.0);
    for tick in 0..=LAST_TICK {
        let time = f64::from(tick) * f64::from(DT);
        let sample = field.sample(Query::new(position, time));
        if tick % TICKS_PER_REPORT == 0
            && let Some(source) = sample.source.and_then(|id| field.source(id))
        {
            println!(
                "{position:6.2}: {:.2} m above {}, pulled by {:6.2}",
                sample.height, source.name, sample.gravity
            );
        }
        velocity += sample.gravity * DT;
        position += velocity * DT;
    }
    Ok(())
}
