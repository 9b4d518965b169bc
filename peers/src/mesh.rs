//! Benchmarks queries and baking on a scanned bust, which has 16,719 triangles and some holes.

use std::error::Error;
use std::path::PathBuf;

use anydown::bake::{self, Baked, Recipe};
use anydown::field::Batch;
use anydown::glam::Vec3;
use anydown::space::Aabb;
use anydown::{Field, Shape};
use mesh_to_sdf::{Grid, SignMethod, Topology, generate_grid_sdf};
use parry3d::math::Vector;
use parry3d::query::{PointProjection, PointQuery};
use parry3d::shape::{TriMesh, TriMeshFlags};

use crate::harness::{compare, random_points, time, time_single_queries};

const MESH_PATH: &str = "meshes/demosthenes-low-res.obj";
const POINT_COUNT: usize = 100_000;
const POINT_SEED: u64 = 4;
const JITTER_SEED: u64 = 5;
/// The number of cells along each side of a baked grid.
const GRID_SIDE: usize = 128;
/// The margin around the mesh, as a fraction of its longest side.
const MARGIN_FRACTION: f32 = 0.25;
/// How far a point "at the surface" may be from it along each axis, as a fraction of the margin.
const JITTER_FRACTION: f32 = 0.04;

/// The mesh in the form that each library takes, and the points to query.
struct Fixture<'a> {
    field: Field,
    shape: &'a Shape,
    vertices: Vec<[f32; 3]>,
    triangles: &'a [[u32; 3]],
    /// The distance from the mesh's bounding box to `bounds`, in metres.
    margin: f32,
    bounds: Aabb,
    /// Random points within `bounds`.
    points: Vec<Vec3>,
}

pub(crate) fn run() -> Result<(), Box<dyn Error>> {
    let Some(data) = std::env::var_os("ANYDOWN_TEST_DATA") else {
        println!("the mesh is skipped: set ANYDOWN_TEST_DATA to a folder with {MESH_PATH}");
        return Ok(());
    };
    let scene = anydown::formats::load(PathBuf::from(data).join(MESH_PATH))?.scene;
    let shape = &scene.sources[0].shape;
    let Shape::Mesh(mesh) = shape else {
        return Err("that is no mesh".into());
    };
    let mesh_bounds = shape.bounds();
    let margin = mesh_bounds.size().max_element() * MARGIN_FRACTION;
    let bounds = Aabb::new(mesh_bounds.min - margin, mesh_bounds.max + margin);
    let fixture = Fixture {
        field: scene.field()?,
        shape,
        vertices: mesh.vertices().iter().map(Vec3::to_array).collect(),
        triangles: mesh.triangles(),
        margin,
        bounds,
        points: random_points(bounds, POINT_COUNT, POINT_SEED),
    };
    compare_queries_with_parry(&fixture)?;
    compare_baking_with_mesh_to_sdf(&fixture);
    compare_baked_with_exact(&fixture)
}

/// Projects `point` onto the surface of parry's mesh.
fn project(mesh: &TriMesh, point: Vec3) -> PointProjection {
    mesh.project_local_point(Vector::from_array(point.to_array()), false)
}

fn closest_point(mesh: &TriMesh, point: Vec3) -> Vec3 {
    Vec3::from_array(project(mesh, point).point.to_array())
}

fn compare_queries_with_parry(fixture: &Fixture<'_>) -> Result<(), Box<dyn Error>> {
    let vertices = fixture.vertices.iter().copied().map(Vector::from_array);
    let parry_mesh = TriMesh::with_flags(
        vertices.collect(),
        fixture.triangles.to_vec(),
        TriMeshFlags::ORIENTED,
    )?;

    let box_points = random_points(fixture.shape.bounds(), POINT_COUNT, POINT_SEED);
    let jitters = random_points(
        Aabb::new(Vec3::NEG_ONE, Vec3::ONE),
        POINT_COUNT,
        JITTER_SEED,
    );
    let mut surface_points = Vec::new();
    for (&point, jitter) in fixture.points.iter().zip(jitters) {
        let offset = jitter * fixture.margin * JITTER_FRACTION;
        surface_points.push(closest_point(&parry_mesh, point) + offset);
    }

    for (region, points) in [
        ("round it", &fixture.points),
        ("in its box", &box_points),
        ("at its surface", &surface_points),
    ] {
        let count_inside = || {
            points
                .iter()
                .filter(|&&point| project(&parry_mesh, point).is_inside)
                .count()
        };
        compare(
            &format!("one mesh query {region}: ours, parry"),
            POINT_COUNT,
            5,
            || time_single_queries(&fixture.field, points),
            || time(1, count_inside),
        );
    }

    let mut max_difference = 0.0_f32;
    for &point in &fixture.points {
        let ours = fixture.shape.distance(point).distance.abs();
        let theirs = point.distance(closest_point(&parry_mesh, point));
        max_difference = max_difference.max((ours - theirs).abs());
    }
    let relative_difference = max_difference / fixture.bounds.size().max_element();
    println!("  the distances differ by at most {relative_difference:.1e} of the box");
    Ok(())
}

fn compare_baking_with_mesh_to_sdf(fixture: &Fixture<'_>) {
    let bounds = fixture.bounds;
    let grid = Grid::from_bounding_box(
        &bounds.min.to_array(),
        &bounds.max.to_array(),
        [GRID_SIDE; 3],
    );
    let bake_theirs = || {
        let topology = Topology::TriangleList(Some(fixture.triangles.as_flattened()));
        generate_grid_sdf(&fixture.vertices, topology, &grid, SignMethod::Raycast)
    };
    let resolution = [GRID_SIDE as u32; 3];
    let bake_ours = || bake::grid(&fixture.field, &Batch::at(0.0), bounds, resolution, drop);
    let cell_count = GRID_SIDE.pow(3);
    compare(
        "bake 128³ on two threads, a cell: ours, mesh_to_sdf",
        cell_count,
        3,
        || time(2, bake_ours),
        || time(2, bake_theirs),
    );
    compare(
        "  two threads, one",
        cell_count,
        5,
        || time(2, bake_ours),
        || time(1, bake_ours),
    );
}

fn compare_baked_with_exact(fixture: &Fixture<'_>) -> Result<(), Box<dyn Error>> {
    let points = &fixture.points;
    for resolution in [128, 64, 32] {
        let mut recipe = Recipe::new(fixture.bounds);
        recipe.resolution = resolution;
        let baked = Baked::new(&fixture.field, &recipe)?;
        let look_up_all = || {
            points
                .iter()
                .map(|&point| baked.gravity(point))
                .sum::<Vec3>()
        };
        compare(
            &format!("a look-up baked at {resolution}, our exact query"),
            POINT_COUNT,
            9,
            || time(1, look_up_all),
            || time_single_queries(&fixture.field, points),
        );
        let megabytes = baked.to_bytes().len() as f64 / 1e6;
        let degrees = baked.error().degrees;
        println!("  it takes {megabytes:.1} MB, and is out by {degrees:?} degrees");
    }
    Ok(())
}
