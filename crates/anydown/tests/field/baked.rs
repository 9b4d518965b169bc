use anydown::bake::{Baked, Recipe};
use anydown::collision::World;
use anydown::field::Batch;
use anydown::glam::Vec3;
use anydown::motion::{Character, Input, Stance, Surroundings, Walker};
use anydown::space::{Aabb, Motion};
use anydown::{Field, Layer, Shape, Solid, Source};

use crate::support::{assert_about, degrees, in_cube, random};

fn newtonian() -> Source {
    Source::new("home", Shape::sphere(10.0)).strength(10.0).above([Layer::inverse_square()])
}

fn baked(source: Source) -> Result<Baked, anydown::Invalid> {
    Baked::new(&Field::new([source], [], [])?, &Recipe::new(Aabb::new([-40.0; 3], [40.0; 3])))
}

#[test]
fn a_baked_planet_follows_newtons_law_as_closely_as_it_says_and_is_compact() {
    let (baked, mut random) = (baked(newtonian()).unwrap(), random(1));
    let points = (0..4000).map(|_| in_cube(&mut random, 40.0)).filter(|point| point.length() > 10.0);
    let (mut angles, mut gaps): (Vec<f32>, Vec<f32>) = points
        .map(|point| (baked.gravity(point), -point * 1000.0 / point.length().powi(3)))
        .map(|(found, law)| (degrees(found, law), found.distance(law)))
        .unzip();
    for (errors, stated) in [(&mut angles, baked.error().degrees), (&mut gaps, baked.error().difference)] {
        errors.sort_by(f32::total_cmp);
        assert_about(errors[errors.len() / 2], stated.median, stated.median * 0.15);
        assert_about(errors[errors.len() * 19 / 20], stated.p95, stated.p95 * 0.15);
    }
    assert!(baked.error().degrees.p95 < 0.6);
    assert!(
        baked.to_bytes().len() < 128 * 128 * 128 * 12 / 20,
        "an even grid as fine would be twenty times as large"
    );
}

#[test]
fn a_walker_laps_a_planet_on_its_baked_field_read_back_from_bytes() {
    let gravity = Baked::from_bytes(&baked(newtonian()).unwrap().to_bytes()).unwrap();
    let (ground, mut character) =
        (World::new(&[Solid::new(Shape::sphere(10.0))]).unwrap(), Character::new([0.0, 10.0, 0.0], Vec3::X));
    for tick in 0..390 {
        let around = Surroundings::new(&gravity, &ground, f64::from(tick) / 60.0, 1.0 / 60.0);
        Walker::default().step(&mut character, &Input::default().moving([0.0, 1.0]), &around);
        assert_eq!(character.stance, Stance::Grounded);
    }
    assert!(character.position.y < -9.9);
}

#[test]
fn a_moving_field_and_damaged_or_later_bytes_are_refused() {
    assert!(
        baked(newtonian().moving(Motion::default().velocity(Vec3::X)))
            .unwrap_err()
            .cause()
            .contains("`home` moves")
    );
    let bytes = baked(newtonian()).unwrap().to_bytes();
    let with = |at: usize| {
        Baked::from_bytes(&[&bytes[..at], &[bytes[at] + 1], &bytes[at + 1..]].concat())
            .unwrap_err()
            .to_string()
    };
    assert!(with(8).contains("format 2") && with(20).contains("damaged"));
    assert!(Baked::from_bytes(&bytes[..bytes.len() - 1]).is_err());
}

#[test]
fn each_cell_of_a_lopsided_grid_has_the_pull_at_its_centre_and_progress_counts_them_all() {
    let field = Field::new([Source::new("dot", Shape::sphere(0.1)).strength(2.0)], [], []).unwrap();
    let (bounds, mut done) = (Aabb::new([1.0; 3], [36.0, 18.0, 21.0]), Vec::new());
    let grid =
        anydown::bake::grid(&field, &Batch::at(0.0), bounds, [35, 17, 20], |cells| done.push(cells)).unwrap();
    let centers =
        (0..35 * 17 * 20).map(|i| Vec3::new((i % 35) as f32, (i / 35 % 17) as f32, (i / 595) as f32) + 1.5);
    assert!(
        grid.vectors()
            .iter()
            .zip(centers)
            .all(|(pull, center)| pull.distance(center.normalize() * -2.0) < 1e-4)
    );
    assert!(done.is_sorted() && done.last() == Some(&11_900));
}
