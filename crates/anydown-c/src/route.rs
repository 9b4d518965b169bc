//! Navigation, and the routes that it finds.

use anydown::nav::{Agent, AgentId, Move, Navigation, Request};

use crate::scene::AnydownScene;
use crate::space::AnydownVec3;
use crate::status::{AnydownStatus, Failure, given, guarded, out, seconds};

/// An agent that obeys the field: it walks, steps, jumps and drops.
pub const ANYDOWN_AGENT_WALKER: u32 = 0;
/// One that has every gravity power too.
pub const ANYDOWN_AGENT_SHIFTER: u32 = 1;
/// One that flies.
pub const ANYDOWN_AGENT_FLYER: u32 = 2;

/// Where one kind of agent can go in one scene.
pub struct AnydownNavigation {
    navigation: Navigation,
    agent: AgentId,
}

/// A way from one place to another.
pub struct AnydownRoute {
    steps: Vec<AnydownStep>,
    length: f32,
}

/// How a step is taken. Those from surface run to flip use the power of that name.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the type's own text describes them")]
pub enum AnydownMove {
    Walk = 0,
    Step = 1,
    Jump = 2,
    Drop = 3,
    SurfaceRun = 4,
    Plane = 5,
    Directional = 6,
    Tether = 7,
    Flip = 8,
    Fly = 9,
}

/// One move, from where the last one ended.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AnydownStep {
    /// How.
    pub kind: AnydownMove,
    /// Where it ends.
    pub position: AnydownVec3,
    /// Of the surface there; zero in the air.
    pub normal: AnydownVec3,
}

impl From<Move> for AnydownMove {
    fn from(kind: Move) -> Self {
        match kind {
            Move::Step => Self::Step,
            Move::Jump => Self::Jump,
            Move::Drop => Self::Drop,
            Move::SurfaceRun => Self::SurfaceRun,
            Move::PlaneShift => Self::Plane,
            Move::DirectionalShift => Self::Directional,
            Move::Tether => Self::Tether,
            Move::Flip => Self::Flip,
            Move::Fly => Self::Fly,
            _ => Self::Walk,
        }
    }
}

/// Measures `scene` as it is at `time`, for an ANYDOWN_AGENT, on the scene's own threads. It takes about a second for a small level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anydown_navigation_new(
    scene: Option<&AnydownScene>,
    agent: u32,
    time: f64,
    navigation: *mut *mut AnydownNavigation,
) -> AnydownStatus {
    guarded(|| {
        // SAFETY: the header's rules.
        let (scene, time, place) = (given("scene", scene)?, seconds(time)?, unsafe {
            out("navigation", navigation)?
        });
        let agent = match agent {
            ANYDOWN_AGENT_WALKER => Agent::walker(),
            ANYDOWN_AGENT_SHIFTER => Agent::shifter(),
            ANYDOWN_AGENT_FLYER => Agent::flyer(),
            _ => return Err(Failure::argument(format!("there is no agent {agent}"))),
        };
        let measured = scene.crew().run(|| {
            let mut navigation = Navigation::new(&scene.level, time)?;
            navigation
                .add_agent(&scene.level, agent, time)
                .map(|agent| AnydownNavigation { navigation, agent })
        });
        place.write(Box::into_raw(Box::new(measured?)));
        Ok(())
    })
}

/// Frees it.
#[unsafe(no_mangle)]
pub extern "C" fn anydown_navigation_free(navigation: Option<Box<AnydownNavigation>>) {
    drop(navigation);
}

/// Finds a route in the scene that `navigation` was made from. If there is none, that is ANYDOWN_STATUS_NOT_FOUND.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anydown_route_plan(
    navigation: Option<&AnydownNavigation>,
    scene: Option<&AnydownScene>,
    from: AnydownVec3,
    to: AnydownVec3,
    time: f64,
    route: *mut *mut AnydownRoute,
) -> AnydownStatus {
    guarded(|| {
        // SAFETY: the header's rules.
        let (own, scene, place) = (
            given("navigation", navigation)?,
            given("scene", scene)?,
            unsafe { out("route", route)? },
        );
        let (space, mut request) = (
            scene.space,
            Request::new(
                own.agent,
                scene.space.checked("from", from)?,
                scene.space.checked("to", to)?,
            ),
        );
        request.time = seconds(time)?;
        let found = own
            .navigation
            .route(&scene.level, &request)
            .ok_or_else(|| Failure(AnydownStatus::NotFound, "there is no route".into()))?;
        let steps = found.steps.iter().map(|step| AnydownStep {
            kind: step.kind.into(),
            position: space.theirs(step.position),
            normal: space.direction(step.normal.unwrap_or_default()),
        });
        place.write(Box::into_raw(Box::new(AnydownRoute {
            steps: steps.collect(),
            length: found.length * space.scale,
        })));
        Ok(())
    })
}

/// A step, counted from zero; null past the last. It lasts as long as the route.
#[unsafe(no_mangle)]
pub extern "C" fn anydown_route_step(
    route: Option<&AnydownRoute>,
    step: usize,
) -> Option<&AnydownStep> {
    route?.steps.get(step)
}

/// Along the straight lines between its steps; zero for null.
#[unsafe(no_mangle)]
pub extern "C" fn anydown_route_length(route: Option<&AnydownRoute>) -> f32 {
    route.map_or(0.0, |route| route.length)
}

/// Frees it.
#[unsafe(no_mangle)]
pub extern "C" fn anydown_route_free(route: Option<Box<AnydownRoute>>) {
    drop(route);
}
