//! Draws an agent's navigation mesh, its links and a route.

use anydown::nav::{AgentId, Move, Navigation, Route};
use anydown::{Level, glam};
use bevy::gizmos::gizmos::GizmoBuffer;
use bevy::prelude::*;

use super::{NavigationColors, NavigationLines};
use crate::{ToBevy, to_anydown};

/// The height over a surface at which its polygons are drawn, in the agent's radii.
const MESH_LIFT: f32 = 0.12;
/// The height over a surface at which a route is drawn, in the agent's radii.
const ROUTE_LIFT: f32 = 0.6;
/// The radius of the ball at each step of a route, in the agent's radii.
const STEP_RADIUS: f32 = 0.35;
/// The length of the tip of a link's arrow, in the agent's radii.
const TIP_LENGTH: f32 = 0.5;
/// The opacity of an edge between two polygons. A border is opaque.
const INNER_EDGE_ALPHA: f32 = 0.3;
/// The opacity of a link.
const LINK_ALPHA: f32 = 0.6;
/// Links are many, so they are drawn only within this fraction of the range.
const LINK_RANGE_FRACTION: f32 = 0.4;
/// Lines fade out over this last fraction of the range.
const FADE_FRACTION: f32 = 0.6;
/// The height of the bow by which a route shows a jump, as a fraction of the jump's length.
const JUMP_BOW: f32 = 0.25;
/// The number of lines in that bow, and in each circle of a step's ball.
const CURVE_SEGMENTS: u32 = 12;

/// What [`NavigationGizmos::navigation`] draws.
#[derive(Clone, Copy)]
pub struct NavigationView<'a> {
    pub(super) navigation: &'a Navigation,
    pub(super) level: &'a Level,
    pub(super) agent: AgentId,
    pub(super) time: f64,
    mesh: Option<Ball>,
    route: Option<&'a Route>,
    colors: NavigationColors,
}

impl<'a> NavigationView<'a> {
    /// Creates a view of an agent's data at a scene time. It shows nothing until it is given a
    /// part of the mesh or a route.
    pub fn new(navigation: &'a Navigation, level: &'a Level, agent: AgentId, time: f64) -> Self {
        Self {
            navigation,
            level,
            agent,
            time,
            mesh: None,
            route: None,
            colors: NavigationColors::DEFAULT,
        }
    }

    /// Shows the polygons and their borders within `range` metres of `center`, and the nearer of the links.
    #[must_use]
    pub fn mesh_around(self, center: Vec3, range: f32) -> Self {
        let center = to_anydown(center);
        let is_valid = center.is_finite() && range > 0.0;
        Self {
            mesh: is_valid.then_some(Ball { center, range }),
            ..self
        }
    }

    /// Shows a route, if there is one.
    #[must_use]
    pub fn route(self, route: impl Into<Option<&'a Route>>) -> Self {
        Self {
            route: route.into(),
            ..self
        }
    }

    /// Replaces the default colours.
    #[must_use]
    pub fn colors(self, colors: NavigationColors) -> Self {
        Self { colors, ..self }
    }
}

/// The space within which lines are drawn.
#[derive(Clone, Copy)]
struct Ball {
    center: glam::Vec3,
    range: f32,
}

impl Ball {
    /// Returns the opacity of a line, which falls to zero as its nearest point goes out of range.
    fn opacity(&self, [start, end]: [glam::Vec3; 2]) -> f32 {
        let along = end - start;
        let fraction =
            (self.center - start).dot(along) / along.length_squared().max(f32::MIN_POSITIVE);
        let distance = self
            .center
            .distance(start + along * fraction.clamp(0.0, 1.0));
        ((1.0 - distance / self.range) / FADE_FRACTION).clamp(0.0, 1.0)
    }
}

/// Draws navigation data with Bevy's `Gizmos`, or into a `GizmoAsset`.
pub trait NavigationGizmos {
    /// Draws what `view` shows, where it lies at the view's time.
    ///
    /// Pass the same `lines` in every frame. They spare most frames the query of the mesh.
    fn navigation(&mut self, view: &NavigationView, lines: &mut NavigationLines);
}

impl<Config: GizmoConfigGroup, Clear: 'static + Send + Sync> NavigationGizmos
    for GizmoBuffer<Config, Clear>
{
    fn navigation(&mut self, view: &NavigationView, lines: &mut NavigationLines) {
        let Some(agent) = view.navigation.agent(view.agent) else {
            return;
        };
        let mut painter = Painter {
            gizmos: self,
            view,
            radius: agent.settings.radius,
        };
        if let Some(ball) = view.mesh {
            lines.refresh(view, ball.center, ball.range);
            painter.draw_polygons(lines, ball);
            painter.draw_links(
                lines,
                Ball {
                    range: ball.range * LINK_RANGE_FRACTION,
                    ..ball
                },
            );
        }
        if let Some(route) = view.route {
            painter.draw_route(&route.at_time(&view.level.world, view.time));
        }
    }
}

struct Painter<'a, Config: GizmoConfigGroup, Clear: 'static + Send + Sync> {
    gizmos: &'a mut GizmoBuffer<Config, Clear>,
    view: &'a NavigationView<'a>,
    /// The agent's radius, in metres.
    radius: f32,
}

impl<Config: GizmoConfigGroup, Clear: 'static + Send + Sync> Painter<'_, Config, Clear> {
    fn draw_polygons(&mut self, lines: &NavigationLines, ball: Ball) {
        for polygons in lines.polygons.chunk_by(|a, b| a.mover == b.mover) {
            let displacement = lines.displacement(self.view, polygons[0].mover);
            for polygon in polygons {
                let color = self.view.colors.of_polygon(polygon);
                let lift = polygon.up * self.radius * MESH_LIFT;
                let mut draw = |ends: [glam::Vec3; 2], alpha: f32| {
                    let ends = ends.map(|end| displacement.apply(end + lift));
                    let alpha = alpha * ball.opacity(ends) * color.alpha();
                    if alpha > 0.0 {
                        self.gizmos.line(
                            ends[0].to_bevy(),
                            ends[1].to_bevy(),
                            color.with_alpha(alpha),
                        );
                    }
                };
                for &border in &polygon.borders {
                    draw(border, 1.0);
                }
                let next_corners = polygon.corners.iter().cycle().skip(1);
                for (&corner, &next) in polygon.corners.iter().zip(next_corners) {
                    draw([corner, next], INNER_EDGE_ALPHA);
                }
            }
        }
    }

    fn draw_links(&mut self, lines: &NavigationLines, ball: Ball) {
        for link in &lines.links {
            let from = lines
                .displacement(self.view, link.from_mover)
                .apply(link.from);
            let color = (self.view.colors.of_move)(link.kind);
            let alpha = LINK_ALPHA * ball.opacity([from; 2]) * color.alpha();
            if alpha > 0.0 {
                let to = lines.displacement(self.view, link.to_mover).apply(link.to);
                self.gizmos
                    .arrow(from.to_bevy(), to.to_bevy(), color.with_alpha(alpha))
                    .with_tip_length(self.radius * TIP_LENGTH);
            }
        }
    }

    fn draw_route(&mut self, route: &Route) {
        let lift = self.radius * ROUTE_LIFT;
        let mut up = route.character_at_start().up.to_bevy();
        let mut from = route.start.to_bevy() + up * lift;
        for step in &route.steps {
            let normal = step.normal.unwrap_or_default().to_bevy();
            let to = step.position.to_bevy() + normal * lift;
            let color = (self.view.colors.of_move)(step.kind);
            if step.kind == Move::Jump {
                self.gizmos.linestrip(bow(from, to, up), color);
            } else {
                self.gizmos.line(from, to, color);
            }
            self.gizmos
                .sphere(to, self.radius * STEP_RADIUS, color)
                .resolution(CURVE_SEGMENTS);
            from = to;
            up = normal;
        }
    }
}

/// Returns the points of a parabola that bulges toward `up`.
fn bow(from: Vec3, to: Vec3, up: Vec3) -> impl Iterator<Item = Vec3> {
    let peak = up * from.distance(to) * JUMP_BOW;
    (0..=CURVE_SEGMENTS).map(move |index| {
        let fraction = index as f32 / CURVE_SEGMENTS as f32;
        from.lerp(to, fraction) + peak * 4.0 * fraction * (1.0 - fraction)
    })
}
