//! Assimp's C interface, behind borrowed views.
//!
//! russimp's own types unwrap every name that is not UTF-8, so only its bindings are used.

// SAFETY, for the whole file: every pointer comes from a scene that Assimp made and `Scene` keeps alive, and
// each array is read with the count that Assimp stores beside it.
#![allow(unsafe_code)]

mod motion;

use std::ffi::{CStr, CString, c_char};
use std::ptr::null_mut;

use diorama_assets::decode_name;
use glam::{Mat4, Vec3, Vec4};
pub(super) use motion::Track;
use russimp::sys::{self, aiFile, aiFileIO};

pub(super) fn version() -> (u32, u32) {
    unsafe { (sys::aiGetVersionMajor(), sys::aiGetVersionMinor()) }
}

/// `count` values of a type that has the layout of `T`; none if `first` is null.
unsafe fn array<'a, T, U>(first: *mut U, count: u32) -> &'a [T] {
    if first.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(first.cast(), count as usize) } }
}

unsafe fn each<'a, T: 'a>(first: *mut *mut T, count: u32) -> impl DoubleEndedIterator<Item = &'a T> {
    unsafe { array::<Option<&'a T>, _>(first, count) }.iter().flatten().copied()
}

fn text(string: &sys::aiString) -> String {
    decode_name(&string.data.iter().take(string.length as usize).map(|&byte| byte as u8).collect::<Vec<_>>())
}

fn matrix(rows: sys::aiMatrix4x4) -> Mat4 {
    Mat4::from_cols_array(&unsafe { std::mem::transmute::<sys::aiMatrix4x4, [f32; 16]>(rows) }).transpose()
}

pub(super) struct Scene(*const sys::aiScene);

impl Drop for Scene {
    fn drop(&mut self) {
        unsafe { sys::aiReleaseImport(self.0) }
    }
}

impl Scene {
    /// Any other file that the model asks for is `companion`, or else missing.
    pub fn read(format: &str, model: &[u8], companion: Option<&[u8]>) -> Result<Scene, String> {
        let (major, minor) = version();
        // The bindings describe the structs of Assimp 5, and a mismatch would corrupt memory.
        if major != 5 || minor < 2 {
            return Err(format!(
                "this system has Assimp {major}.{minor}, and Diorama needs 5.2 or a later 5"
            ));
        }
        let name = CString::new(format!("model.{format}")).map_err(|error| error.to_string())?;
        let files = Files { name: &name, model, companion };
        let user_data = std::ptr::from_ref(&files).cast_mut().cast();
        let mut system = aiFileIO { OpenProc: Some(open), CloseProc: Some(close), UserData: user_data };
        unsafe {
            let options = sys::aiCreatePropertyStore();
            sys::aiSetImportPropertyInteger(options, c"IMPORT_NO_SKELETON_MESHES".as_ptr(), 1);
            sys::aiSetImportPropertyInteger(options, c"IMPORT_COLLADA_USE_COLLADA_NAMES".as_ptr(), 1);
            let scene = sys::aiImportFileExWithProperties(name.as_ptr(), 0, &mut system, options);
            sys::aiReleasePropertyStore(options);
            if !scene.is_null() {
                return Ok(Scene(scene));
            }
            let reason = decode_name(CStr::from_ptr(sys::aiGetErrorString()).to_bytes());
            Err(match reason.trim().trim_end_matches('.') {
                unknown if unknown.is_empty() || unknown.starts_with("No suitable reader") => {
                    format!("it is not a valid {} file", format.to_uppercase())
                }
                reason => reason.chars().filter(|it| !it.is_control()).take(300).collect(),
            })
        }
    }

    fn raw(&self) -> &sys::aiScene {
        unsafe { &*self.0 }
    }

    pub fn root(&self) -> Option<Node<'_>> {
        unsafe { self.raw().mRootNode.as_ref() }.map(Node)
    }

    pub fn meshes(&self) -> impl Iterator<Item = Mesh<'_>> {
        unsafe { each(self.raw().mMeshes, self.raw().mNumMeshes) }.map(Mesh)
    }

    pub fn materials(&self) -> impl Iterator<Item = Material<'_>> {
        unsafe { each(self.raw().mMaterials, self.raw().mNumMaterials) }.map(Material)
    }

    pub fn images(&self) -> impl Iterator<Item = Image<'_>> {
        unsafe { each(self.raw().mTextures, self.raw().mNumTextures) }.map(|image| Image {
            name: text(&image.mFilename),
            size: (image.mHeight > 0).then_some((image.mWidth, image.mHeight)),
            bytes: unsafe { array(image.pcData, image.mWidth * (image.mHeight * 4).max(1)) },
        })
    }

    /// A number from the file's global settings.
    pub fn setting(&self, key: &str) -> Option<f32> {
        unsafe {
            let all = self.raw().mMetaData.as_ref()?;
            let index = array(all.mKeys, all.mNumProperties).iter().position(|known| text(known) == key)?;
            let entry: &sys::aiMetadataEntry = &array(all.mValues, all.mNumProperties)[index];
            match entry.mType {
                sys::aiMetadataType_AI_INT32 => Some(*entry.mData.cast::<i32>() as f32),
                sys::aiMetadataType_AI_FLOAT => Some(*entry.mData.cast::<f32>()),
                sys::aiMetadataType_AI_DOUBLE => Some(*entry.mData.cast::<f64>() as f32),
                _ => None,
            }
        }
    }
}

/// An image inside the model.
pub(super) struct Image<'a> {
    pub name: String,
    /// Set if `bytes` are BGRA pixels rather than a file.
    pub size: Option<(u32, u32)>,
    pub bytes: &'a [u8],
}

#[derive(Clone, Copy)]
pub(super) struct Node<'a>(&'a sys::aiNode);

impl<'a> Node<'a> {
    pub fn name(self) -> String {
        text(&self.0.mName)
    }

    pub fn parent_from_node(self) -> Mat4 {
        matrix(self.0.mTransformation)
    }

    pub fn meshes(self) -> &'a [u32] {
        unsafe { array(self.0.mMeshes, self.0.mNumMeshes) }
    }

    pub fn children(self) -> impl DoubleEndedIterator<Item = Node<'a>> {
        unsafe { each(self.0.mChildren, self.0.mNumChildren) }.map(Node)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Mesh<'a>(&'a sys::aiMesh);

impl<'a> Mesh<'a> {
    pub fn material(self) -> usize {
        self.0.mMaterialIndex as usize
    }

    pub fn positions(self) -> &'a [Vec3] {
        unsafe { array(self.0.mVertices, self.0.mNumVertices) }
    }

    pub fn normals(self) -> &'a [Vec3] {
        unsafe { array(self.0.mNormals, self.0.mNumVertices) }
    }

    pub fn uvs(self, set: usize) -> &'a [Vec3] {
        unsafe { array(self.0.mTextureCoords[set], self.0.mNumVertices) }
    }

    pub fn colors(self, set: usize) -> Vec<Vec4> {
        let first = self.0.mColors.get(set).copied().unwrap_or(null_mut());
        unsafe { array::<[f32; 4], _>(first, self.0.mNumVertices) }
            .iter()
            .map(|&color| color.into())
            .collect()
    }

    pub fn faces(self) -> impl Iterator<Item = &'a [u32]> {
        let faces: &[sys::aiFace] = unsafe { array(self.0.mFaces, self.0.mNumFaces) };
        faces.iter().map(|face| unsafe { array(face.mIndices, face.mNumIndices) })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Material<'a>(&'a sys::aiMaterial);

impl<'a> Material<'a> {
    /// `slot` is a kind of texture, or zero for the material itself.
    fn property(self, key: &str, slot: u32) -> Option<(sys::aiPropertyTypeInfo, &'a [u8])> {
        let mut all = unsafe { each(self.0.mProperties, self.0.mNumProperties) };
        let found = all.find(|it| it.mSemantic == slot && it.mIndex == 0 && text(&it.mKey) == key)?;
        Some((found.mType, unsafe { array(found.mData, found.mDataLength) }))
    }

    pub fn text(self, key: &str, slot: u32) -> Option<String> {
        let (kind, bytes) = self.property(key, slot)?;
        // The length comes first, and a zero last.
        let name = bytes.get(4..bytes.len().checked_sub(1)?).filter(|name| !name.is_empty());
        name.filter(|_| kind == sys::aiPropertyTypeInfo_aiPTI_String).map(decode_name)
    }

    /// The first `N` numbers of a property, if it has that many and they are finite.
    pub fn numbers<const N: usize>(self, key: &str, slot: u32) -> Option<[f32; N]> {
        let numbers: Vec<f32> = match self.property(key, slot)? {
            (_, &[flag]) => vec![flag.into()],
            (sys::aiPropertyTypeInfo_aiPTI_Double, bytes) => {
                bytes.as_chunks().0.iter().map(|&bytes| f64::from_ne_bytes(bytes) as f32).collect()
            }
            // Texture transforms are stored as plain bytes by some readers.
            (kind, bytes) if kind == sys::aiPropertyTypeInfo_aiPTI_Float || bytes.len() > 4 => {
                bytes.as_chunks().0.iter().map(|&bytes| f32::from_ne_bytes(bytes)).collect()
            }
            (_, bytes) => bytes.as_chunks().0.iter().map(|&bytes| i32::from_ne_bytes(bytes) as f32).collect(),
        };
        numbers.first_chunk().copied().filter(|numbers| numbers.iter().all(|number| number.is_finite()))
    }
}

/// All that Assimp can open.
struct Files<'a> {
    name: &'a CStr,
    model: &'a [u8],
    companion: Option<&'a [u8]>,
}

/// Starts with the part that Assimp sees, so that a pointer to one is a pointer to the other.
#[repr(C)]
struct OpenFile<'a> {
    callbacks: aiFile,
    bytes: &'a [u8],
    position: usize,
}

unsafe extern "C" fn open(system: *mut aiFileIO, name: *const c_char, _mode: *const c_char) -> *mut aiFile {
    let (files, name) = unsafe { (&*(*system).UserData.cast::<Files>(), CStr::from_ptr(name)) };
    let Some(bytes) = (if name == files.name { Some(files.model) } else { files.companion }) else {
        return null_mut();
    };
    let callbacks = aiFile {
        ReadProc: Some(read),
        WriteProc: None,
        TellProc: Some(tell),
        FileSizeProc: Some(size),
        SeekProc: Some(seek),
        FlushProc: None,
        UserData: null_mut(),
    };
    Box::into_raw(Box::new(OpenFile { callbacks, bytes, position: 0 })).cast()
}

unsafe extern "C" fn close(_system: *mut aiFileIO, file: *mut aiFile) {
    drop(unsafe { Box::from_raw(file.cast::<OpenFile>()) });
}

unsafe extern "C" fn read(file: *mut aiFile, out: *mut c_char, size: usize, count: usize) -> usize {
    let file = unsafe { &mut *file.cast::<OpenFile>() };
    let rest = &file.bytes[file.position..];
    let count = count.min(rest.len().checked_div(size).unwrap_or(0));
    if count > 0 {
        unsafe { std::ptr::copy_nonoverlapping(rest.as_ptr(), out.cast(), size * count) };
    }
    file.position += size * count;
    count
}

unsafe extern "C" fn tell(file: *mut aiFile) -> usize {
    unsafe { &*file.cast::<OpenFile>() }.position
}

unsafe extern "C" fn size(file: *mut aiFile) -> usize {
    unsafe { &*file.cast::<OpenFile>() }.bytes.len()
}

unsafe extern "C" fn seek(file: *mut aiFile, offset: usize, origin: sys::aiOrigin) -> sys::aiReturn {
    let file = unsafe { &mut *file.cast::<OpenFile>() };
    let start = match origin {
        sys::aiOrigin_aiOrigin_CUR => file.position,
        sys::aiOrigin_aiOrigin_END => file.bytes.len(),
        _ => 0,
    };
    // An offset backwards arrives as a very large one.
    let position = start.wrapping_add(offset);
    if position > file.bytes.len() {
        return sys::aiReturn_aiReturn_FAILURE;
    }
    file.position = position;
    sys::aiReturn_aiReturn_SUCCESS
}
