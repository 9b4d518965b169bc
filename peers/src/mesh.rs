//! A scanned bust of 16,719 triangles, with holes.

use std::path::PathBuf;

use anydown::Shape;
use anydown::bake::{self, Baked, Recipe};
use anydown::field::Batch;
use anydown::glam::Vec3;
use anydown::space::Aabb;
use mesh_to_sdf::{Grid, SignMethod, Topology, generate_grid_sdf};
use parry3d::math::Vector;
use parry3d::query::PointQuery;
use parry3d::shape::{TriMesh, TriMeshFlags};

use crate::{Outcome, race, scattered, timed};

const POINTS: usize = 100_000;
const SIDE: usize = 128;

pub(crate) fn run() -> Outcome {
    let Some(data) = std::env::var_os("ANYDOWN_TEST_DATA") else {
        println!(
            "the mesh is skipped: set ANYDOWN_TEST_DATA to a folder with meshes/demosthenes-low-res.obj"
        );
        return Ok(());
    };
    let scene =
        anydown::formats::load(PathBuf::from(data).join("meshes/demosthenes-low-res.obj"))?.scene;
    let (field, shape) = (scene.field()?, &scene.sources[0].shape);
    let Shape::Mesh(mesh) = shape else {
        return Err("that is no mesh".into());
    };
    let (tight, margin) = (shape.bounds(), shape.bounds().size().max_element() * 0.25);
    let bounds = Aabb::new(tight.min - margin, tight.max + margin);
    let vertices = Vec::from_iter(mesh.vertices().iter().map(Vec3::to_array));

    let peer = TriMesh::with_flags(
        vertices.iter().copied().map(Vector::from_array).collect(),
        mesh.triangles().to_vec(),
        TriMeshFlags::ORIENTED,
    )?;
    let project =
        |point: &Vec3| peer.project_local_point(Vector::from_array(point.to_array()), false);
    let exact = |points: &[Vec3]| {
        timed(1, || {
            points
                .iter()
                .map(|&point| field.gravity(point, 0.0))
                .sum::<Vec3>()
        })
    };
    let points = scattered(bounds, POINTS, 4);
    let near = |(point, lift): (&Vec3, Vec3)| {
        Vec3::from_array(project(point).point.to_array()) + lift * margin * 0.04
    };
    let near = Vec::from_iter(
        points
            .iter()
            .zip(scattered(Aabb::new(Vec3::NEG_ONE, Vec3::ONE), POINTS, 5))
            .map(near),
    );
    for (name, points) in [
        ("round it", &points),
        ("in its box", &scattered(tight, POINTS, 4)),
        ("at its surface", &near),
    ] {
        race(
            &format!("one mesh query {name}: ours, parry"),
            POINTS,
            5,
            || exact(points),
            || {
                timed(1, || {
                    points
                        .iter()
                        .map(project)
                        .filter(|found| found.is_inside)
                        .count()
                })
            },
        );
    }
    let gap = |point: &Vec3| {
        (shape.distance(*point).distance.abs()
            - point.distance(project(point).point.to_array().into()))
        .abs()
    };
    println!(
        "  the distances differ by at most {:.1e} of the box",
        points.iter().map(gap).fold(0.0, f32::max) / bounds.size().max_element()
    );

    let grid = Grid::from_bounding_box(&bounds.min.to_array(), &bounds.max.to_array(), [SIDE; 3]);
    let theirs = || {
        generate_grid_sdf(
            &vertices,
            Topology::TriangleList(Some(mesh.triangles().as_flattened())),
            &grid,
            SignMethod::Raycast,
        )
    };
    let ours = |threads: usize| {
        timed(threads, || {
            bake::grid(&field, &Batch::at(0.0), bounds, [SIDE as u32; 3], drop)
        })
    };
    race(
        "bake 128³ on two threads, a cell: ours, mesh_to_sdf",
        SIDE.pow(3),
        3,
        || ours(2),
        || timed(2, theirs),
    );
    race("  two threads, one", SIDE.pow(3), 5, || ours(2), || ours(1));

    for resolution in [128, 64, 32] {
        let mut recipe = Recipe::new(bounds);
        recipe.resolution = resolution;
        let baked = Baked::new(&field, &recipe)?;
        race(
            &format!("a look-up baked at {resolution}, our exact query"),
            POINTS,
            9,
            || {
                timed(1, || {
                    points
                        .iter()
                        .map(|&point| baked.gravity(point))
                        .sum::<Vec3>()
                })
            },
            || exact(&points),
        );
        println!(
            "  it takes {:.1} MB, and is out by {:?} degrees",
            baked.to_bytes().len() as f64 / 1e6,
            baked.error().degrees
        );
    }
    Ok(())
}
