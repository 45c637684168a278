//! The parts that every editor is made of.

pub mod chart;
pub mod dialog;
pub mod grid;
pub mod lazy;
pub mod menu;

mod account;
mod afresh;
mod button;
mod code_view;
mod divider;
mod drop_target;
mod export_view;
mod fields;
mod notice;
mod progress;
mod question;
mod run_summary;
mod side_pane;
mod tabs;
mod toast;
mod violations;
mod windowed;

pub use self::account::Account;
pub use self::afresh::afresh;
pub use self::button::{FileButton, Icon, IconButton};
pub use self::code_view::{CodeView, copy_and_say};
pub use self::divider::Divider;
pub use self::drop_target::DropTarget;
pub use self::export_view::{DialectChoice, ExportView};
pub use self::fields::{Checkbox, Choice, Labelled, Switch, TextArea, TextInput};
pub use self::notice::{Notes, Notice, Sentences, Tone};
pub use self::progress::with_progress;
pub use self::question::ask;
pub use self::run_summary::RunSummary;
pub use self::side_pane::{SidePane, TabbedSidePane};
pub use self::tabs::Tabs;
pub use self::toast::{Toasts, toast};
pub use self::violations::Violations;
pub use self::windowed::{Viewport, Windowed};
