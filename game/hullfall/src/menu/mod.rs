//! The menus. Each page is a list of rows, worked out afresh whenever it is needed, which keys, mouse and
//! gamepad all move through.

mod acts;
mod dials;
mod look;
mod pages;

use bevy::ecs::system::SystemParam;
use bevy::input::keyboard::KeyboardInput;
use bevy::prelude::*;
use hullfall_sim::heist::{self, Choice};

pub(crate) use self::look::draw;

use self::acts::Act;
use crate::Phase;
use crate::canvas::Canvas;
use crate::controls::{Binding, Controls, Device, Devices};
use crate::saves::Saves;
use crate::session::Session;
use crate::start::Defaults;

/// Seconds from the end of a run to its results.
const LAST_LOOK: f32 = 2.0;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (
            listen.before(Phase::Listen),
            follow.in_set(Phase::Follow),
            draw.in_set(Phase::Write),
        ),
    );
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Page {
    Title,
    Join,
    Sandbox,
    Shop,
    Settings,
    Comfort,
    Bindings,
    Pause,
    /// On a bridge: the lobby before the first sphere, and the choice before each other.
    Bridge,
    Results,
    Loading,
    Trouble,
}

/// What a player does to a menu, on any device.
#[derive(Clone, Debug, PartialEq)]
enum Nudge {
    /// Down, or with −1, up.
    Along(isize),
    /// Right, or with −1, left.
    Across(isize),
    Accept,
    Back,
    Type(String),
    Erase,
    Paste,
}

#[derive(Resource, Default)]
pub(crate) struct Menu {
    /// The open page is last. Each has its chosen row.
    pages: Vec<(Page, usize)>,
    /// A page was open as this frame began.
    was_open: bool,
    /// It is waiting for the key or button to bind to this.
    rebinding: Option<(&'static Binding, Device)>,
    invite: String,
    /// For the Trouble page, or a word on the last thing done.
    remark: String,
    /// The moment of a run for which a page was last opened unasked: the game, the depth, and the page.
    offered: Option<(u64, usize, Page)>,
    since_over: f32,
    /// As they were last drawn: each row's index and place, and the chosen one's label.
    places: Vec<(usize, Rect)>,
    chosen_label: Option<String>,
    /// Something was moved, or done, in this frame.
    pub(crate) clicked: Option<bool>,
}

impl Menu {
    pub(crate) fn new(page: Option<Page>) -> Self {
        Self {
            pages: Vec::from_iter(page.map(|page| (page, 0))),
            ..default()
        }
    }

    pub(crate) fn page(&self) -> Option<Page> {
        self.pages.last().map(|&(page, _)| page)
    }

    pub(crate) fn chosen_label(&self) -> Option<&str> {
        self.chosen_label
            .as_deref()
            .filter(|_| self.page().is_some())
    }

    /// This frame's presses are the menu's.
    pub(crate) fn is_in_use(&self) -> bool {
        self.was_open || self.page().is_some()
    }

    /// A game alone stands still.
    pub(crate) fn is_pausing(&self) -> bool {
        self.pages
            .first()
            .is_some_and(|&(page, _)| page == Page::Pause)
    }

    /// Says what the game that is being started is waiting for.
    pub(crate) fn show_wait(&mut self, waiting: Option<hullfall_net::Waiting>) {
        if let Some(waiting) = waiting.filter(|_| self.page() == Some(Page::Loading)) {
            self.remark = waiting.to_string();
        }
    }

    /// What was being started could not be.
    pub(crate) fn fail(&mut self, problem: String) {
        self.pages.retain(|&(page, _)| page != Page::Loading);
        self.open(Page::Trouble);
        self.remark = problem;
    }

    fn open(&mut self, page: Page) {
        self.remark.clear();
        self.pages.push((page, 0));
    }

    fn chosen(&self) -> usize {
        self.pages.last().map_or(0, |&(_, row)| row)
    }

    fn choose(&mut self, row: usize) {
        self.clicked = self.clicked.or((row != self.chosen()).then_some(false));
        self.pages
            .last_mut()
            .into_iter()
            .for_each(|page| page.1 = row);
    }
}

/// All that a page is made from, and acts on.
#[derive(SystemParam)]
pub(crate) struct Desk<'w, 's> {
    menu: ResMut<'w, Menu>,
    session: Res<'w, Session>,
    saves: ResMut<'w, Saves>,
    defaults: ResMut<'w, Defaults>,
    controls: Res<'w, Controls>,
    commands: Commands<'w, 's>,
    /// On some systems, what was copied lasts only as long as this does.
    clipboard: Local<'s, Option<arboard::Clipboard>>,
}

fn of_key(key: &KeyboardInput, has_control: bool) -> Option<Nudge> {
    Some(match key.key_code {
        KeyCode::ArrowDown | KeyCode::Tab => Nudge::Along(1),
        KeyCode::ArrowUp => Nudge::Along(-1),
        KeyCode::ArrowRight => Nudge::Across(1),
        KeyCode::ArrowLeft => Nudge::Across(-1),
        KeyCode::Enter | KeyCode::NumpadEnter | KeyCode::Escape if key.repeat => return None,
        KeyCode::Enter | KeyCode::NumpadEnter => Nudge::Accept,
        KeyCode::Escape => Nudge::Back,
        KeyCode::Backspace => Nudge::Erase,
        KeyCode::KeyV if has_control => Nudge::Paste,
        _ => Nudge::Type(key.text.as_ref()?.to_string()),
    })
}

fn of_button(button: &GamepadButton, is_open: bool) -> Option<Nudge> {
    Some(match button {
        GamepadButton::Start => Nudge::Back,
        _ if !is_open => return None,
        GamepadButton::DPadDown => Nudge::Along(1),
        GamepadButton::DPadUp => Nudge::Along(-1),
        GamepadButton::DPadRight => Nudge::Across(1),
        GamepadButton::DPadLeft => Nudge::Across(-1),
        GamepadButton::South => Nudge::Accept,
        GamepadButton::East => Nudge::Back,
        _ => return None,
    })
}

impl Desk<'_, '_> {
    fn take_binding(&mut self, binding: &Binding, device: Device, devices: &Devices) {
        let is_cancelled = devices.keys.just_pressed(KeyCode::Escape)
            || devices
                .pads
                .iter()
                .any(|pad| pad.just_pressed(GamepadButton::Start));
        let input = devices.inputs(device, true).into_iter().next();
        if let Some(input) = input.as_ref().filter(|_| !is_cancelled) {
            self.saves
                .set(|settings| binding.rebind(settings, device, input));
        }
        self.menu
            .rebinding
            .take_if(|_| is_cancelled || input.is_some());
    }

    fn obey(&mut self, nudge: Nudge) {
        if self.menu.page().is_none() {
            let is_deciding = self
                .session
                .heist()
                .is_some_and(|outlook| outlook.board.phase == heist::Phase::Muster);
            if nudge == Nudge::Back {
                self.menu.open(if is_deciding {
                    Page::Bridge
                } else {
                    Page::Pause
                });
            }
            return;
        }
        let (mut rows, chosen) = (self.rows(), self.menu.chosen());
        let count = rows.len().max(1);
        match (
            nudge,
            (chosen < rows.len()).then(|| rows.swap_remove(chosen).act),
        ) {
            (Nudge::Along(by), _) => self
                .menu
                .choose((chosen + count).wrapping_add_signed(by) % count),
            (Nudge::Back, _) => self.act(Act::Back, Nudge::Accept),
            (nudge, Some(act)) => self.act(act, nudge),
            (_, None) => {}
        }
    }
}

pub(crate) fn listen(
    mut desk: Desk,
    devices: Devices,
    canvas: Res<Canvas>,
    mut keys: MessageReader<KeyboardInput>,
    mut last: Local<(Option<Vec2>, Vec2)>,
) {
    (desk.menu.was_open, desk.menu.clicked) = (desk.menu.page().is_some(), None);
    let has_control = devices.keys.any_pressed([
        KeyCode::ControlLeft,
        KeyCode::ControlRight,
        KeyCode::SuperLeft,
    ]) || devices.keys.just_released(KeyCode::ControlLeft);
    let mut nudges = Vec::from_iter(
        keys.read()
            .filter(|key| key.state.is_pressed())
            .filter_map(|key| of_key(key, has_control)),
    );
    if let Some((binding, device)) = desk.menu.rebinding {
        return desk.take_binding(binding, device, &devices);
    } else if desk.controls.is_typing {
        return;
    }
    let is_open = desk.menu.was_open;
    nudges.extend(
        devices
            .pads
            .iter()
            .flat_map(Gamepad::get_just_pressed)
            .filter_map(|button| of_button(button, is_open)),
    );
    let stick = (devices.stick(Gamepad::left_stick) * 0.8).round();
    let (pointer, old_stick) = std::mem::replace(&mut *last, (canvas.pointer, stick));
    nudges.extend(
        (stick.y != old_stick.y && stick.y != 0.0).then_some(Nudge::Along(-stick.y as isize)),
    );
    nudges.extend(
        (stick.x != old_stick.x && stick.x != 0.0).then_some(Nudge::Across(stick.x as isize)),
    );
    nudges.extend(
        Some(-devices.wheel.delta.y)
            .filter(|&down| down != 0.0)
            .map(|down| Nudge::Along(down.signum() as isize)),
    );
    let under = canvas.pointer.and_then(|at| {
        desk.menu
            .places
            .iter()
            .find(|(_, rect)| rect.contains(at))
            .map(|&(row, rect)| (row, rect.max.x - at.x))
    });
    let is_clicked = devices.mouse.just_pressed(MouseButton::Left);
    if let Some((row, from_right)) = under.filter(|_| {
        is_open && (is_clicked || pointer.is_some_and(|old| Some(old) != canvas.pointer))
    }) {
        desk.menu.choose(row);
        let is_on_less = look::LESS.contains(&from_right)
            && desk.rows().get(row).is_some_and(|row| row.act.has_sides());
        nudges.extend(is_clicked.then_some(if is_on_less {
            Nudge::Across(-1)
        } else {
            Nudge::Accept
        }));
    }
    for nudge in nudges {
        if desk.menu.rebinding.is_none() {
            desk.obey(nudge);
        }
    }
}

/// Opens and closes the pages that a run's course calls for.
fn follow(session: Res<Session>, time: Res<Time>, mut menu: ResMut<Menu>) {
    let board = session.heist().map(|outlook| &outlook.board);
    let (phase, choice) = (
        board.map(|board| board.phase),
        session.standing().map(|standing| standing.choice),
    );
    menu.since_over = if matches!(phase, Some(heist::Phase::Over(_))) {
        menu.since_over + time.delta_secs()
    } else {
        0.0
    };
    // One who is falling down the bridge is left to land first.
    let has_landed = session.character().ground.is_some() || menu.offered.is_some();
    let has_crossed =
        has_landed && board.is_some_and(|board| board.depth == session.arena().zone());
    let due = match (phase, choice) {
        _ if session.farewell.is_some() => Some(Page::Trouble),
        (_, Some(Choice::Home)) => Some(Page::Results),
        (Some(heist::Phase::Over(_)), _) => (menu.since_over > LAST_LOOK).then_some(Page::Results),
        (Some(heist::Phase::Muster), Some(_)) if has_crossed => Some(Page::Bridge),
        _ => None,
    };
    let moment = due.map(|page| (session.run(), board.map_or(0, |board| board.depth), page));
    let is_leaving = menu.pages.iter().any(|&(page, _)| page == Page::Loading);
    if std::mem::replace(&mut menu.offered, moment) != moment && !is_leaving {
        // The tutorial has no lobby.
        if due == Some(Page::Bridge) && session.purpose() == Some(heist::Purpose::Lesson) {
            return session.link.with(|client, _| client.choose(Choice::GoOn));
        }
        menu.pages = Vec::from_iter(due.map(|page| (page, 0)));
        (menu.rebinding, menu.remark) = (
            None,
            session
                .farewell
                .as_ref()
                .map(ToString::to_string)
                .unwrap_or_default(),
        );
    }
}
