//! Writes a navigation mesh as a GLB file, to be laid over its level in a modelling tool.

use std::collections::BTreeMap;

use glam::Vec3;
use serde_json::{Value, json};

use super::write::Writer;
use crate::nav::{MeshLink, MeshPolygon, Move, Route};
use crate::scene::SurfaceMesh;

/// This is glTF's `mode` for a list of lines.
const LINES: u32 = 1;
/// The colours, in linear RGBA.
const FLOOR_COLOR: [f32; 4] = [0.05, 0.45, 0.9, 1.0];
const CROUCH_COLOR: [f32; 4] = [0.5, 0.2, 0.8, 1.0];
const WATER_COLOR: [f32; 4] = [0.05, 0.7, 0.55, 1.0];
const WALL_COLOR: [f32; 4] = [0.35, 0.38, 0.45, 1.0];
const AREA_COLOR: [f32; 4] = [0.9, 0.35, 0.05, 1.0];
const BORDER_COLOR: [f32; 4] = [0.01, 0.01, 0.03, 1.0];
const LINK_COLOR: [f32; 4] = [1.0, 0.75, 0.05, 1.0];
const ROUTE_COLOR: [f32; 4] = [0.9, 0.02, 0.05, 1.0];

/// Encodes an agent's mesh, its links and any routes as a GLB file, in world coordinates.
///
/// | node | holds |
/// | --- | --- |
/// | `walk`, `crouch`, `swim`, `surface_run` | the triangles that are crossed by that move |
/// | `walk in mud`, and so on | those of them that are in navigation areas |
/// | `borders` | lines along the edges at which the mesh ends |
/// | `jump links`, `drop links`, and so on | a line for each link of that kind |
/// | `routes` | the lines between the steps of each route |
///
/// ```
/// use anydown::nav::{Agent, Navigation};
/// use anydown::{Level, Scene, Shape, Source};
///
/// let level = Level::new(Scene::default().planet(Source::new("home", Shape::sphere(5.0))))?;
/// let mut navigation = Navigation::new(&level, 0.0)?;
/// let walker = navigation.add_agent(&level, Agent::walker(), 0.0)?;
/// let polygons = navigation.polygons(&level, walker, navigation.bounds(), 0.0);
/// let links = navigation.links(&level, walker, navigation.bounds(), 0.0);
/// assert!(anydown::formats::navigation_to_glb(&polygons, &links, []).starts_with(b"glTF"));
/// # Ok::<(), anydown::Invalid>(())
/// ```
pub fn navigation_to_glb<'a>(
    polygons: &[MeshPolygon],
    links: &[MeshLink],
    routes: impl IntoIterator<Item = &'a Route>,
) -> Vec<u8> {
    let mut writer = Writer::default();
    for (name, surface) in triangulate(polygons) {
        let primitive = writer.write_primitive(&surface);
        add_node(&mut writer, &name, primitive);
    }
    let borders = polygons.iter().flat_map(|polygon| &polygon.borders);
    add_lines(&mut writer, "borders", borders.copied(), BORDER_COLOR);
    for &kind in Move::ALL {
        let own = links.iter().filter(|link| link.kind == kind);
        let name = format!("{} links", move_name(kind));
        add_lines(
            &mut writer,
            &name,
            own.map(|link| [link.from, link.to]),
            LINK_COLOR,
        );
    }
    let mut legs = Vec::new();
    for route in routes {
        let mut from = route.start;
        for step in &route.steps {
            legs.push([from, step.position]);
            from = step.position;
        }
    }
    add_lines(&mut writer, "routes", legs, ROUTE_COLOR);
    writer.finish()
}

/// Divides each polygon into a fan of triangles, and groups them by the name of their node.
fn triangulate(polygons: &[MeshPolygon]) -> BTreeMap<String, SurfaceMesh> {
    let mut surfaces = BTreeMap::<String, SurfaceMesh>::new();
    for polygon in polygons {
        let mut name = move_name(polygon.kind);
        if !polygon.areas.is_empty() {
            name = format!("{name} in {}", polygon.areas.join(", "));
        }
        let surface = surfaces.entry(name).or_default();
        surface.color = Some(match polygon.kind {
            _ if !polygon.areas.is_empty() => AREA_COLOR,
            Move::Crouch => CROUCH_COLOR,
            Move::Swim => WATER_COLOR,
            Move::SurfaceRun => WALL_COLOR,
            _ => FLOOR_COLOR,
        });
        let first = surface.positions.len() as u32;
        surface.positions.extend(&polygon.corners);
        for last in first + 2..surface.positions.len() as u32 {
            surface.triangles.push([first, last - 1, last]);
        }
    }
    surfaces
}

/// Adds a node of lines, unless there are none.
fn add_lines(
    writer: &mut Writer,
    name: &str,
    lines: impl IntoIterator<Item = [Vec3; 2]>,
    color: [f32; 4],
) {
    let surface = SurfaceMesh {
        positions: lines.into_iter().flatten().collect(),
        color: Some(color),
        ..SurfaceMesh::default()
    };
    if !surface.positions.is_empty() {
        let primitive = json!({
            "attributes": { "POSITION": writer.add_positions(&surface) },
            "material": writer.find_or_add_material(&surface),
            "mode": LINES,
        });
        add_node(writer, name, primitive);
    }
}

fn add_node(writer: &mut Writer, name: &str, primitive: Value) {
    let mesh = writer.add_mesh(name, &[primitive]);
    writer.add_node(json!({ "name": name, "mesh": mesh }));
}

fn move_name(kind: Move) -> String {
    json!(kind).as_str().unwrap_or_default().to_owned()
}
