use anydown::bake::{Baked, Recipe};
use anydown::collision::World;
use anydown::field::{Batch, Bounds};
use anydown::glam::Vec3;
use anydown::motion::{Character, Input, Stance, Surroundings, Walker};
use anydown::space::{Aabb, Motion};
use anydown::{Area, Field, Gravity, Layer, Pose, Query, Scene, Shape, Solid, Source};

use crate::support::{assert_about, assert_near, degrees, in_cube, random};

fn newtonian() -> Source {
    Source::new("home", Shape::sphere(10.0))
        .strength(10.0)
        .above([Layer::inverse_square()])
}

fn baked(source: Source) -> Result<Baked, anydown::Invalid> {
    Baked::new(
        &Field::new([source], [], [])?,
        &Recipe::new(Aabb::new([-40.0; 3], [40.0; 3])),
    )
}

#[test]
fn a_baked_planet_follows_newtons_law_as_closely_as_it_says_and_is_compact() {
    let baked = baked(newtonian()).unwrap();
    let mut random = random(1);
    let points = (0..4000)
        .map(|_| in_cube(&mut random, 40.0))
        .filter(|point| point.length() > 10.0);
    let (mut angles, mut gaps): (Vec<f32>, Vec<f32>) = points
        .map(|point| {
            (
                baked.gravity(point),
                -point * 1000.0 / point.length().powi(3),
            )
        })
        .map(|(found, law)| (degrees(found, law), found.distance(law)))
        .unzip();
    for (errors, stated) in [
        (&mut angles, baked.error().degrees),
        (&mut gaps, baked.error().difference),
    ] {
        errors.sort_by(f32::total_cmp);
        assert_about(
            errors[errors.len() / 2],
            stated.median,
            stated.median * 0.15,
        );
        assert_about(
            errors[errors.len() * 19 / 20],
            stated.p95,
            stated.p95 * 0.15,
        );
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
    let ground = World::new(&[Solid::new(Shape::sphere(10.0))]).unwrap();
    let mut character = Character::new([0.0, 10.0, 0.0], Vec3::X);
    for tick in 0..390 {
        let around = Surroundings::new(&gravity, &ground, f64::from(tick) / 60.0, 1.0 / 60.0);
        Walker::default().step(
            &mut character,
            &Input::default().moving([0.0, 1.0]),
            &around,
        );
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
    assert!(with(8).contains("format 3") && with(20).contains("damaged"));
    assert!(Baked::from_bytes(&bytes[..bytes.len() - 1]).is_err());
}

#[test]
fn each_cell_of_a_lopsided_grid_has_the_pull_at_its_centre_and_progress_counts_them_all() {
    let field = Field::new(
        [Source::new("dot", Shape::sphere(0.1)).strength(2.0)],
        [],
        [],
    )
    .unwrap();
    let bounds = Aabb::new([1.0; 3], [36.0, 18.0, 21.0]);
    let mut done = Vec::new();
    let grid = anydown::bake::grid(&field, &Batch::at(0.0), bounds, [35, 17, 20], |cells| {
        done.push(cells)
    })
    .unwrap();
    let centers = (0..35 * 17 * 20)
        .map(|i| Vec3::new((i % 35) as f32, (i / 35 % 17) as f32, (i / 595) as f32) + 1.5);
    assert!(
        grid.vectors()
            .iter()
            .zip(centers)
            .all(|(pull, center)| pull.distance(center.normalize() * -2.0) < 1e-4)
    );
    assert!(done.is_sorted() && done.last() == Some(&11_900));
}

#[test]
fn a_baked_field_keeps_its_drag_and_the_areas_that_refuse_powers() {
    let planet = Source::new("home", Shape::sphere(10.0))
        .above([Layer::constant().until(8.0).drag(0.5), Layer::constant()]);
    let refusing = |name: &str, shape: Shape, pose: Pose| {
        let mut area = Area::new(name, shape, None::<String>).placed(pose);
        area.refuses_powers = true;
        area
    };
    let tilted = Pose::at([0.0, 20.0, 0.0]).turned([0.0, 0.0, 45.0]);
    let areas = [
        refusing("shelf", Shape::cuboid([10.0, 0.1, 4.0]), tilted),
        refusing("far ball", Shape::sphere(3.0), Pose::at([100.0, 0.0, 0.0])),
        refusing("cellar", Shape::Plane, Pose::at([0.0, -30.0, 0.0])),
    ];
    let field = Field::new([planet], [], areas).unwrap();
    let baked = Baked::new(&field, &Recipe::new(Aabb::new([-40.0; 3], [40.0; 3]))).unwrap();
    let baked = Baked::from_bytes(&baked.to_bytes()).unwrap();

    let refuses = |point: Vec3| baked.refuses_powers(Query::new(point, 0.0));
    assert!(refuses(tilted.to_world(Vec3::new(4.99, 0.04, 1.99))));
    assert!(!refuses(tilted.to_world(Vec3::new(0.0, 0.06, 0.0))));
    assert!(refuses(Vec3::new(5.0, -30.05, 5.0)) && !refuses(Vec3::new(5.0, -29.95, 5.0)));
    let mut random = random(3);
    for _ in 0..200 {
        let way = in_cube(&mut random, 1.0).normalize();
        let drag = |radius: f32| baked.sample(Query::new(way * radius, 0.0)).drag;
        assert_about(drag(14.0), 0.5, 0.01);
        assert_about(drag(22.0), 0.0, 0.01);
        assert!(refuses(Vec3::X * 100.0 + way * 2.98) && !refuses(Vec3::X * 100.0 + way * 3.02));
    }
}

#[test]
fn a_bake_of_the_scene_s_extent_covers_every_pull_that_has_an_end() {
    let room = Bounds::new(Shape::cuboid([200.0, 100.0, 200.0]), Pose::IDENTITY, 0.0);
    let reaching = [Layer::constant().until(90.0)];
    // Each source, a point near the end of its pull, and one just beyond.
    let cases = [
        (
            Source::new("bounded", Shape::Plane).bounds(room),
            [95.0, 45.0, 0.0],
            [110.0, 45.0, 0.0],
        ),
        (
            Source::new("planet", Shape::sphere(10.0)).above(reaching),
            [0.0, 95.0, 0.0],
            [0.0, 110.0, 0.0],
        ),
        (
            Source::new("floor", Shape::Plane).above(reaching),
            [0.0, 85.0, 0.0],
            [0.0, 100.0, 0.0],
        ),
    ];
    for (source, within, beyond) in cases {
        println!("{}", source.name);
        let scene = Scene::default().planet(source);
        let baked = Baked::new(&scene.field().unwrap(), &Recipe::new(scene.extent(0.0))).unwrap();
        assert_near(baked.gravity(within), [0.0, -9.81, 0.0], 0.1);
        assert_near(baked.gravity(beyond), Vec3::ZERO, 0.1);
    }
}

#[test]
fn a_grid_past_the_limit_is_refused_with_counts_that_fit() {
    let bounds = Aabb::new([0.0; 3], [1.0; 3]);
    for counts in [[600; 3], [u32::MAX, 2, u32::MAX]] {
        let invalid =
            anydown::bake::grid(&Field::default(), &Batch::at(0.0), bounds, counts, |_| {})
                .unwrap_err();
        let fitting = invalid.fix().split(' ').next().unwrap().split(',');
        let cells: u64 = fitting.map(|count| count.parse::<u64>().unwrap()).product();
        assert!(
            (100_000_000..=512 * 512 * 512).contains(&cells),
            "{invalid}"
        );
    }
}
