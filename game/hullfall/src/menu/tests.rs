//! Works the menus with a gamepad and a mouse, with no window, and lays out every page on every screen.

use std::time::Duration;

use anydown::formats::{self, Syntax};
use bevy::input::InputPlugin;
use bevy::input::gamepad::{
    RawGamepadAxisChangedEvent, RawGamepadButtonChangedEvent, RawGamepadEvent,
};
use bevy::time::TimeUpdateStrategy;
use hullfall_net::{HeistOptions, HostOptions};
use hullfall_profile::{Settings, ShopItem, Store};
use hullfall_sim::PlayerId;
use hullfall_sim::heist::{Condition, Death, PlayerStatus, Upgrade};
use tempfile::TempDir;

use super::crew::{self, Member};
use super::tally::Results;
use super::*;
use crate::base;
use crate::input::tests::connect_gamepad;
use crate::session::link::Link;
use crate::session::{PlayerRecord, Tally};
use crate::ui::Canvas;
use crate::ui::audit::{self, WIDEST_NAME};

const FRAME: Duration = Duration::from_millis(50);
/// The most presses that reaching a row or a key may take.
const MAX_PRESSES: usize = 80;

struct Menus {
    app: App,
    gamepad: Entity,
    profile: TempDir,
}

impl Menus {
    fn open(page: Page) -> Self {
        let scene = "ambient = [0, -10, 0]\nsolid = [{ shape = { type = 'plane' } }]";
        let loaded = formats::parse(scene, Syntax::Toml).unwrap();
        let world = hullfall_net::World::from_loaded(loaded).unwrap();
        let session = Session::begin(Link::solo(world, "You", None), |_, _| true).unwrap();
        let profile = tempfile::tempdir().unwrap();
        let options = LaunchOptions {
            heist: HeistOptions {
                spheres: 1,
                radius: 200,
            },
            host: HostOptions::default(),
            seed: None,
            bot: None,
            name: None,
        };
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, InputPlugin, base::plugin, plugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
            .insert_resource(session)
            .insert_resource(options)
            .insert_resource(Saves::open(Some(profile.path().into()), false))
            .insert_resource(Menu::new(Some(page)))
            .insert_resource(audit::canvases().nth(1).unwrap())
            .insert_resource(MonitorSize(Some(UVec2::new(1920, 1080))))
            .init_resource::<InputState>();
        app.world_mut().resource_mut::<InputState>().device = Device::Gamepad;
        let gamepad = connect_gamepad(&mut app);
        let mut menus = Self {
            app,
            gamepad,
            profile,
        };
        menus.frame();
        menus
    }

    fn menu(&mut self) -> Mut<'_, Menu> {
        self.app.world_mut().resource_mut()
    }

    fn canvas(&mut self) -> Mut<'_, Canvas> {
        self.app.world_mut().resource_mut()
    }

    /// Checks the last frame, and runs the next.
    fn frame(&mut self) {
        let scene = format!("{:?}", self.menu().page());
        self.canvas().assert_tidy_and_clear(&scene);
        self.app.update();
    }

    fn press(&mut self, button: GamepadButton) {
        for value in [1.0, 0.0] {
            let event = RawGamepadButtonChangedEvent::new(self.gamepad, button, value);
            self.app
                .world_mut()
                .write_message(RawGamepadEvent::Button(event));
            self.frame();
        }
    }

    /// Moves to the row or the key with this label.
    #[track_caller]
    fn select(&mut self, label: &str) {
        let is_grid = self.menu().page() == Some(Page::Keyboard);
        for press in 1..=MAX_PRESSES {
            if self.menu().selected_label() == Some(label) {
                return;
            }
            let goes_right = is_grid && press % 13 != 0;
            self.press(if goes_right {
                GamepadButton::DPadRight
            } else {
                GamepadButton::DPadDown
            });
        }
        panic!("{label} cannot be reached");
    }

    #[track_caller]
    fn choose(&mut self, labels: &[&str]) {
        for label in labels {
            self.select(label);
            self.press(GamepadButton::South);
        }
    }

    fn saved_settings(&self) -> Settings {
        Store::open(self.profile.path()).profile().settings.clone()
    }
}

#[test]
fn a_gamepad_types_a_name_in_greek_and_cyrillic() {
    let mut menus = Menus::open(Page::Title);
    menus.choose(&["Settings", "Name"]);
    for _ in Settings::default().name.chars() {
        menus.press(GamepadButton::West);
    }
    menus.choose(&[
        "àéü", "αβγ", "Shift", "Ζ", "ω", "ή", "абв", "Space", "я", "Done",
    ]);
    assert_eq!(menus.menu().page(), Some(Page::Settings));
    assert_eq!(menus.saved_settings().name, "Ζωή я");
    menus.canvas().assert_shows("Ζωή я");
}

#[test]
fn a_gamepad_changes_the_display_and_is_offered_no_resolution_beyond_the_monitor() {
    let mut menus = Menus::open(Page::Title);
    menus.choose(&["Settings", "Display", "Fullscreen", "Interface size"]);
    menus.select("Resolution");
    menus.press(GamepadButton::DPadLeft);
    let saved = menus.saved_settings();
    assert!(saved.fullscreen);
    assert_eq!(saved.resolution, Some([1920, 1080]));
    assert_eq!(saved.interface_scale, 1.1);
}

#[test]
fn a_stick_that_is_held_goes_on_moving_the_selection() {
    let mut menus = Menus::open(Page::Bindings);
    let event = RawGamepadAxisChangedEvent::new(menus.gamepad, GamepadAxis::LeftStickY, -1.0);
    menus
        .app
        .world_mut()
        .write_message(RawGamepadEvent::Axis(event));
    for _ in 0..4 {
        menus.frame();
    }
    assert_eq!(menus.menu().selected_row(), 1);
    for _ in 0..20 {
        menus.frame();
    }
    assert!(menus.menu().selected_row() > 4);
}

#[test]
fn the_pointer_selects_a_row_when_it_moves_but_not_when_the_interface_is_resized() {
    let mut menus = Menus::open(Page::Display);
    let (_, third_row) = *(menus.menu().hotspots.iter())
        .find(|(hotspot, _)| *hotspot == Hotspot::Item(2))
        .unwrap();
    for mut canvas in audit::canvases().take(2) {
        canvas.pointer = Some(third_row.center() + canvas.size * 0.001);
        menus.app.insert_resource(canvas);
        menus.frame();
    }
    assert_eq!(menus.menu().selected_row(), 0);
    menus.canvas().pointer = Some(third_row.center());
    menus.frame();
    assert_eq!(menus.menu().selected_row(), 2);
}

#[test]
fn the_shop_compares_with_the_weapon_that_is_chosen_and_shows_a_purchase_at_once() {
    let mut menus = Menus::open(Page::Shop);
    let mut saves = menus.app.world_mut().resource_mut::<Saves>();
    saves.store.change(|profile| profile.stash.bank(1, 600));
    menus.select("Lance");
    menus.canvas().assert_shows("800 SHORT");
    menus.canvas().assert_shows("CARBINE");
    menus.press(GamepadButton::DPadLeft);
    menus.canvas().assert_shows("SCATTERGUN");
    menus.canvas().assert_shows("40 m");
    menus.choose(&["Plating 0/3"]);
    menus.canvas().assert_shows("130%");
}

#[test]
fn every_row_of_every_page_is_shown_whole_on_every_screen() {
    use Page::*;
    let mut menus = Menus::open(Title);
    let mut saves = menus.app.world_mut().resource_mut::<Saves>();
    saves.store.change(|profile| {
        profile.settings.name = WIDEST_NAME.into();
        profile.settings.resolution = Some([3440, 1440]);
        profile
            .settings
            .keys
            .insert("jump".into(), "Unidentified(Xkb(191))".into());
        profile.stash.bank(1, 1_234_567);
        profile.stash.buy(ShopItem::Weapon(Weapon::Scattergun));
        profile.stash.buy(ShopItem::Upgrade(Upgrade::Restarter));
    });
    let pages = [
        Title, Join, Sandbox, Shop, Settings, Display, Comfort, Bindings, Keyboard, Pause, Bridge,
        Results, Loading, Trouble,
    ];
    for (index, canvas) in audit::canvases().enumerate() {
        menus.app.insert_resource(canvas);
        menus.app.world_mut().resource_mut::<InputState>().device = Device::ALL[index % 2];
        for page in pages {
            *menus.menu() = Menu::new(Some(page));
            menus.menu().message =
                "That did not work. ".repeat(if page == Trouble { 100 } else { 2 });
            for row in 0.. {
                menus.menu().select_row(row);
                menus.frame();
                let label = menus.menu().selected_label().map(str::to_owned);
                let Some(label) = label.filter(|_| menus.menu().selected_row() == row) else {
                    break;
                };
                menus.canvas().assert_shows(&label);
                if page == Keyboard {
                    break;
                }
            }
        }
        menus.frame();
    }
}

fn crew_of(count: usize) -> Vec<Member<'static>> {
    let member = |id: PlayerId| {
        let rank = id.index() as u16;
        Member {
            id,
            name: WIDEST_NAME,
            status: PlayerStatus {
                condition: Condition::Dead(Death::Crushed),
                banked: 23_456,
                lost: 12_345,
                kills: 999 - rank,
                spheres: 25,
                ..default()
            },
            record: PlayerRecord {
                best_find: 2000 - u32::from(rank),
                revives: 12 - u32::from(rank),
                top_speed: 100.0 + f32::from(rank),
                longest_fall: 12_000.0 + f32::from(rank),
                ..default()
            },
        }
    };
    PlayerId::all().take(count).map(member).collect()
}

#[test]
fn the_tally_and_the_lobby_of_any_crew_fit_every_screen() {
    let mut tally = Tally::default();
    tally.raid_seconds = 7000.0;
    tally.seconds_bought = 1200;
    let invite = format!("hullfall://[2001:db8::1234:5678]:65535/{}", "W".repeat(64));
    for mut canvas in audit::canvases() {
        for count in [1, 2, 4, PlayerId::COUNT] {
            let results = Results {
                members: crew_of(count),
                local_id: PlayerId::FIRST,
                tally: &tally,
                sphere_count: 25,
                age: 5.0,
            };
            let column = render::column_area(&canvas, Page::Results);
            render::draw_detail(&mut canvas, column, results.panels());
            canvas.assert_shows(&crate::ui::wording::thousands(23_456 * count as u64));
            canvas.assert_shows("12 revives");
            canvas.assert_tidy_and_clear("tally");

            let lobby = crew::bridge_panel(&results.members, 3, 25, Some(invite.clone()));
            render::draw_detail(&mut canvas, column, vec![lobby]);
            canvas.assert_tidy_and_clear("lobby");
        }
    }
}
