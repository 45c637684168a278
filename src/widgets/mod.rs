//! The parts that every editor is made of.

pub mod chart;
pub mod dialog;
pub mod menu;

mod afresh;
mod button;
mod code_view;
mod divider;
mod fields;
mod grid;
mod notice;
mod progress;
mod tabs;
mod toast;
mod windowed;

pub use self::afresh::afresh;
pub use self::button::{FileButton, Icon, IconButton};
pub use self::code_view::{CodeView, copy_and_say};
pub use self::divider::Divider;
pub use self::fields::{Checkbox, Choice, Labelled, TextArea, TextInput};
pub use self::grid::Grid;
pub use self::notice::{Notes, Notice, Tone};
pub use self::progress::with_progress;
pub use self::tabs::Tabs;
pub use self::toast::{Toasts, toast};
pub use self::windowed::{Viewport, Windowed};
