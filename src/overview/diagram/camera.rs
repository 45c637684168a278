//! Which part of the drawing is on the screen.

use schemawright_core::diagram::{Point, Rect};
use schemawright_formats::svg::Sight;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Camera {
    /// Where the drawing's origin is on the canvas.
    pub offset: [f64; 2],
    pub scale: f64,
    /// Of the canvas.
    pub size: [f64; 2],
}

impl Default for Camera {
    fn default() -> Self {
        Self { offset: [0.0; 2], scale: 1.0, size: [0.0; 2] }
    }
}

#[expect(clippy::cast_possible_truncation, reason = "it saturates")]
pub(super) fn rounded(number: f64) -> i32 {
    number.round() as i32
}

impl Camera {
    /// The point of the drawing that is at a point of the canvas.
    pub fn point(self, on_canvas: [f64; 2]) -> Point {
        [0, 1].map(|axis| rounded((on_canvas[axis] - self.offset[axis]) / self.scale))
    }

    pub fn middle(self) -> [f64; 2] {
        self.size.map(|it| it / 2.0)
    }

    pub fn visible(self) -> Rect {
        Rect::around([self.point([0.0; 2]), self.point(self.size)])
    }

    /// What is worth drawing: all that is visible and some more, in steps, so that most moves change nothing.
    pub fn window(self) -> (Rect, Sight) {
        let step = rounded((512.0 / self.scale).log2().round().exp2());
        let [low, high] = self.visible().corners().map(|corner| corner.map(|it| it.div_euclid(step) * step));
        let sight = match self.scale {
            0.34.. => Sight::All,
            0.14.. => Sight::Titles,
            _ => Sight::Shapes,
        };
        (Rect::around([low, high.map(|it| it + step)]), sight)
    }

    pub fn pan(&mut self, by: [f64; 2]) {
        self.offset = [0, 1].map(|axis| self.offset[axis] + by[axis]);
    }

    /// What is `about` a point of the canvas stays there.
    pub fn zoom(&mut self, factor: f64, about: [f64; 2]) {
        let scale = (self.scale * factor).clamp(self.scale.min(0.02), 2.5);
        self.offset = [0, 1].map(|axis| about[axis] - (about[axis] - self.offset[axis]) * scale / self.scale);
        self.scale = scale;
    }

    pub fn look_at(&mut self, point: Point) {
        self.offset = [0, 1].map(|axis| self.middle()[axis] - f64::from(point[axis]) * self.scale);
    }

    /// With some pixels to spare at the `foot`.
    pub fn fit(&mut self, Rect { x, y, width, height }: Rect, foot: f64) {
        self.scale = (self.size[0] / f64::from(width)).min((self.size[1] - foot) / f64::from(height)).clamp(1e-5, 1.0);
        self.look_at([x + width / 2, y + height / 2]);
        self.pan([0.0, -foot / 2.0]);
    }
}
