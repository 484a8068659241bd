use std::io::Cursor;

use diorama_assets::decode_image;
use image::{DynamicImage, ImageFormat, Rgb, Rgb32FImage, RgbImage};

const FORMATS: [ImageFormat; 7] = {
    use ImageFormat::{Bmp, Hdr, Jpeg, OpenExr, Png, Tga, WebP};
    [Png, Jpeg, Tga, Bmp, WebP, Hdr, OpenExr]
};

/// A grey that shows as 188, which is half of white's light.
fn grey(format: ImageFormat) -> Vec<u8> {
    let image = match format {
        ImageFormat::Hdr | ImageFormat::OpenExr => {
            DynamicImage::from(Rgb32FImage::from_pixel(9, 5, Rgb([0.5; 3])))
        }
        _ => RgbImage::from_pixel(9, 5, Rgb([188; 3])).into(),
    };
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[test]
fn every_format_shows_the_same_grey() {
    for format in FORMATS {
        let image = decode_image(&grey(format)).unwrap_or_else(|error| panic!("{format:?}: {error}"));
        let pixel = image[(8, 4)];
        assert!(
            image.dimensions() == (9, 5) && pixel[1].abs_diff(188) <= 1 && pixel[3] == 255,
            "{format:?}: {pixel:?}"
        );
    }
}

#[test]
fn cut_and_corrupted_images_decode_or_are_refused() {
    let mut random = fastrand::Rng::with_seed(11);
    for format in FORMATS {
        let whole = grey(format);
        let refused = (0..150).filter(|round| {
            let (mut bytes, place) = (whole.clone(), random.usize(..whole.len()));
            if round % 3 == 0 {
                bytes.truncate(place)
            } else {
                bytes[place] = random.u8(..)
            }
            decode_image(&bytes).is_err()
        });
        assert!(refused.count() > 20, "{format:?}");
    }
}
