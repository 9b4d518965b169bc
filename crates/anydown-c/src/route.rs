//! Pathfinding: navigation data, and the routes that are found in it.

use anydown::nav::{Agent, AgentId, Move, Navigation, Request};

use crate::character::AnydownCharacter;
use crate::ffi::{finite_time, into_handle, non_null, out_param};
use crate::scene::AnydownScene;
use crate::space::AnydownVec3;
use crate::status::{AnydownStatus, Error, ffi_call};

/// An agent that obeys the field: it has every move that needs no power.
pub const ANYDOWN_AGENT_WALKER: u32 = 0;
/// One that has every gravity power too.
pub const ANYDOWN_AGENT_SHIFTER: u32 = 1;
/// One that flies.
pub const ANYDOWN_AGENT_FLYER: u32 = 2;

/// Where one kind of agent can go in one scene.
pub struct AnydownNavigation {
    pub(crate) navigation: Navigation,
    agent: AgentId,
}

impl AnydownNavigation {
    /// Returns the request for a route between two of the host's points.
    pub(crate) fn request(
        &self,
        scene: &AnydownScene,
        from: AnydownVec3,
        to: AnydownVec3,
        time: f64,
    ) -> Result<Request, Error> {
        let from = scene.space.finite_from_host("from", from)?;
        let to = scene.space.finite_from_host("to", to)?;
        let mut request = Request::new(self.agent, from, to);
        request.time = finite_time(time)?;
        Ok(request)
    }
}

/// A way from one place to another.
pub struct AnydownRoute {
    steps: Vec<AnydownStep>,
    length: f32,
}

/// How a step is taken. Those from surface run to flip use the power of that name.
/// A ride is a wait for a mover, and a step onto it or off it. On a custom link, the host moves the character.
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
    Crouch = 10,
    Mantle = 11,
    Climb = 12,
    Swim = 13,
    Ride = 14,
    Custom = 15,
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
            Move::Crouch => Self::Crouch,
            Move::Mantle => Self::Mantle,
            Move::Climb => Self::Climb,
            Move::Swim => Self::Swim,
            Move::Ride => Self::Ride,
            Move::Custom => Self::Custom,
            _ => Self::Walk,
        }
    }
}

/// Builds navigation data for `scene` as it is at `time`, for an ANYDOWN_AGENT with the default settings, on the scene's own threads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anydown_navigation_new(
    scene: Option<&AnydownScene>,
    agent: u32,
    time: f64,
    navigation: *mut *mut AnydownNavigation,
) -> AnydownStatus {
    // SAFETY: the caller gives the same guarantee for `navigation`.
    unsafe { anydown_navigation_new_for(scene, agent, None, time, navigation) }
}

/// The same for an agent with the size, the other settings and the ignored groups of `character`, which may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anydown_navigation_new_for(
    scene: Option<&AnydownScene>,
    agent: u32,
    character: Option<&AnydownCharacter>,
    time: f64,
    navigation: *mut *mut AnydownNavigation,
) -> AnydownStatus {
    ffi_call(|| {
        let scene = non_null("scene", scene)?;
        let time = finite_time(time)?;
        // SAFETY: the header requires an output to be null or writable.
        let output = unsafe { out_param("navigation", navigation) }?;
        let mut agent = match agent {
            ANYDOWN_AGENT_WALKER => Agent::walker(),
            ANYDOWN_AGENT_SHIFTER => Agent::shifter(),
            ANYDOWN_AGENT_FLYER => Agent::flyer(),
            _ => return Err(Error::argument(format!("there is no agent {agent}"))),
        };
        if let Some(AnydownCharacter { actor }) = character {
            agent.settings = *actor.controller.settings();
            agent.ignores = actor.character.ignores;
        }
        let build = || -> Result<_, Error> {
            let mut navigation = Navigation::new(&scene.level, time)?;
            let agent = navigation.add_agent(&scene.level, agent, time)?;
            Ok(AnydownNavigation { navigation, agent })
        };
        output.write(into_handle(scene.pool().run(build)?));
        Ok(())
    })
}

/// Rebuilds the parts of it in which solids have been added, removed or moved. It goes on covering the same box: the scene's first
/// solids, and 16 m round them. Pass true for `has_gravity_changed` after a source has been switched or moved, to rebuild every part.
#[unsafe(no_mangle)]
pub extern "C" fn anydown_navigation_update(
    navigation: Option<&mut AnydownNavigation>,
    scene: Option<&AnydownScene>,
    time: f64,
    has_gravity_changed: bool,
) -> AnydownStatus {
    ffi_call(|| {
        let navigation = &mut non_null("navigation", navigation)?.navigation;
        let scene = non_null("scene", scene)?;
        let time = finite_time(time)?;
        scene.pool().run(|| {
            if has_gravity_changed {
                navigation.follow_gravity(&scene.level, time);
            } else {
                navigation.update(&scene.level, time);
            }
        });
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
    ffi_call(|| {
        let handle = non_null("navigation", navigation)?;
        let scene = non_null("scene", scene)?;
        // SAFETY: the header requires an output to be null or writable.
        let output = unsafe { out_param("route", route) }?;
        let space = scene.space;
        let request = handle.request(scene, from, to, time)?;
        let route = handle
            .navigation
            .route(&scene.level, &request)
            .ok_or_else(|| Error::not_found("there is no route"))?;
        let steps = route.steps.iter().map(|step| AnydownStep {
            kind: step.kind.into(),
            position: space.vector_to_host(step.position),
            normal: space.direction_to_host(step.normal.unwrap_or_default()),
        });
        output.write(into_handle(AnydownRoute {
            steps: steps.collect(),
            length: route.length * space.units_per_metre,
        }));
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
