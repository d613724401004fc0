//! The public path methods, written once for the two types that have them.

/// Adds the standard's `CanvasPath` methods to a type that has `fn builder(&mut self) -> Builder`.
macro_rules! path_methods {
    ($target:ty) => {
        /// # Building a path
        /// A call with a NaN or an infinity is ignored. Angles are in radians, clockwise from the x axis.
        impl $target {
            /// Starts a new subpath at a point.
            #[doc(alias = "moveTo")]
            pub fn move_to(&mut self, x: impl Number, y: impl Number) {
                self.builder().move_to(x.get(), y.get());
            }

            /// Adds a straight line to a point.
            #[doc(alias = "lineTo")]
            pub fn line_to(&mut self, x: impl Number, y: impl Number) {
                self.builder().line_to(x.get(), y.get());
            }

            /// Closes the subpath with a line to its start, and starts a new subpath there.
            #[doc(alias = "closePath")]
            pub fn close_path(&mut self) {
                self.builder().path.close();
            }

            /// Adds a Bézier curve with one control point.
            #[doc(alias = "quadraticCurveTo")]
            pub fn quadratic_curve_to(&mut self, cpx: impl Number, cpy: impl Number, x: impl Number, y: impl Number) {
                self.builder().quadratic_curve_to([cpx.get(), cpy.get(), x.get(), y.get()]);
            }

            /// Adds a Bézier curve with two control points.
            #[doc(alias = "bezierCurveTo")]
            pub fn bezier_curve_to(
                &mut self,
                cp1x: impl Number,
                cp1y: impl Number,
                cp2x: impl Number,
                cp2y: impl Number,
                x: impl Number,
                y: impl Number,
            ) {
                self.builder().bezier_curve_to([cp1x.get(), cp1y.get(), cp2x.get(), cp2y.get(), x.get(), y.get()]);
            }

            /// Adds a rectangle as a closed subpath.
            pub fn rect(&mut self, x: impl Number, y: impl Number, width: impl Number, height: impl Number) {
                self.builder().rect([x.get(), y.get(), width.get(), height.get()]);
            }

            /// Adds a rectangle with rounded corners as a closed subpath. See [`Radii`](crate::Radii).
            ///
            /// # Errors
            /// If a radius is negative, or there are not one to four of them.
            #[doc(alias = "roundRect")]
            pub fn round_rect(
                &mut self,
                x: impl Number,
                y: impl Number,
                width: impl Number,
                height: impl Number,
                radii: impl Into<$crate::path2d::Radii>,
            ) -> Result<()> {
                self.builder().round_rect([x.get(), y.get(), width.get(), height.get()], radii.into())
            }

            /// Adds a line to the start of a clockwise arc about `(x, y)`, and then the arc.
            ///
            /// ```
            /// let mut ctx = scumble::Context::new(100, 100)?;
            /// ctx.move_to(50, 50);
            /// ctx.arc(50, 50, 40, 0, 90_f64.to_radians())?;
            /// ctx.fill();
            /// assert_eq!((ctx.pixel(60, 60)[3], ctx.pixel(60, 40)[3]), (255, 0)); // a sector
            /// # Ok::<(), scumble::Error>(())
            /// ```
            ///
            /// # Errors
            /// If the radius is negative.
            pub fn arc(
                &mut self,
                x: impl Number,
                y: impl Number,
                radius: impl Number,
                start_angle: impl Number,
                end_angle: impl Number,
            ) -> Result<()> {
                self.arc_with_direction(x, y, radius, start_angle, end_angle, false)
            }

            /// [`arc`](Self::arc), in either direction.
            ///
            /// # Errors
            /// If the radius is negative.
            pub fn arc_with_direction(
                &mut self,
                x: impl Number,
                y: impl Number,
                radius: impl Number,
                start_angle: impl Number,
                end_angle: impl Number,
                counterclockwise: bool,
            ) -> Result<()> {
                self.ellipse_with_direction(x, y, &radius, &radius, 0, start_angle, end_angle, counterclockwise)
            }

            /// Adds a line toward the corner `(x1, y1)`, and an arc that turns from there toward `(x2, y2)`.
            ///
            /// # Errors
            /// If the radius is negative.
            #[doc(alias = "arcTo")]
            pub fn arc_to(
                &mut self,
                x1: impl Number,
                y1: impl Number,
                x2: impl Number,
                y2: impl Number,
                radius: impl Number,
            ) -> Result<()> {
                self.builder().arc_to([x1.get(), y1.get(), x2.get(), y2.get(), radius.get()])
            }

            /// Adds a line to the start of a clockwise arc of an ellipse about `(x, y)`, and then the arc.
            ///
            /// # Errors
            /// If a radius is negative.
            #[expect(clippy::too_many_arguments, reason = "the standard defines these parameters")]
            pub fn ellipse(
                &mut self,
                x: impl Number,
                y: impl Number,
                radius_x: impl Number,
                radius_y: impl Number,
                rotation: impl Number,
                start_angle: impl Number,
                end_angle: impl Number,
            ) -> Result<()> {
                self.ellipse_with_direction(x, y, radius_x, radius_y, rotation, start_angle, end_angle, false)
            }

            /// [`ellipse`](Self::ellipse), in either direction.
            ///
            /// # Errors
            /// If a radius is negative.
            #[expect(clippy::too_many_arguments, reason = "the standard defines these parameters")]
            pub fn ellipse_with_direction(
                &mut self,
                x: impl Number,
                y: impl Number,
                radius_x: impl Number,
                radius_y: impl Number,
                rotation: impl Number,
                start_angle: impl Number,
                end_angle: impl Number,
                counterclockwise: bool,
            ) -> Result<()> {
                let [start, end] = [start_angle.get(), end_angle.get()];
                let arguments = [x.get(), y.get(), radius_x.get(), radius_y.get(), rotation.get(), start, end];
                self.builder().ellipse(arguments, counterclockwise)
            }
        }
    };
}

pub(crate) use path_methods;
