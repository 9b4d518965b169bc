//! Each page that has Rust in it, so that `cargo test` compiles and runs that.
#![cfg(doctest)]

macro_rules! pages {
    ($($name:ident $path:literal)*) => {$(
        #[doc = include_str!(concat!("../../", $path, ".md"))]
        mod $name {}
    )*};
}

pages! {
    readme "README"
    animation "docs/animation"
    ballistics "docs/ballistics"
    bevy "docs/bevy"
    camera "docs/camera"
    crowds "docs/crowds"
    engines "docs/engines"
    frames "docs/frames"
    generation "docs/generation"
    moves "docs/moves"
    navigation "docs/navigation"
    scenes "docs/scenes"
    tuning "docs/tuning"
    tutorial "docs/tutorial"
    vehicles "docs/vehicles"
    released "manual/released/pages"
}
