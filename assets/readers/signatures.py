"""Names the formats that people mistake for ours, so that a sound file is not called damaged."""

import re

from render.scene import MultiplaneError

SIGNATURE_BYTES = 1024
_FORMATS = {
    rb"....ftyp(hei[cxms]|hev[cx]|m[is]f1)": "a HEIC image",
    rb"....ftypavi[fs]": "an AVIF image",
    rb"....ftyp|\x1aE\xdf\xa3|RIFF....AVI ": "a video",
    rb"\xff\x0a|\0\0\0\x0cJXL ": "a JPEG XL image",
    rb"II\xbc": "a JPEG XR image",
    rb"II[*+]\0|MM\0[*+]": "a kind of TIFF or camera raw image",
    rb"v/1\x01": "an OpenEXR image",
    rb"#\?(RADIANCE|RGBE)": "a Radiance HDR image",
    rb"\xabKTX": "a KTX texture",
    rb"PVR\x03|CCZ[!p]": "a PVR texture",
    rb"\x13\xab\xa1\x5c": "an ASTC texture",
    rb"PKM [12]0": "an ETC texture",
    rb"sB\x13\0": "a Basis Universal texture",
    rb"gimp xcf": "a GIMP document (XCF)",
    rb"8BPS": "a kind of Photoshop document",
    rb"CSFCHUNK": "a Clip Studio document",
    rb"\0\xffKA": "an Affinity document",
    rb"PDN3": "a Paint.NET document",
    rb"BLENDER": "a Blender file",
    rb"%PDF": "a PDF or Illustrator document",
    rb"%!PS-AdobeFont|%!FontType1|\x80\x01....%!": "a Type 1 font",
    rb"%!PS|\xc5\xd0\xd3\xc6": "a PostScript (EPS) file",
    rb"STARTFONT|\x01fcp": "an X11 bitmap font",
    rb"MZ.{58}..\0\0": "a Windows program or FON font",
    rb"PK\x03\x04": "a ZIP archive",
    rb"\x1f\x8b\x08": "a gzip archive",
    rb"bplist0|[^>]{0,9}<\?xml[^>]*>\s*<(!DOCTYPE )?plist": "a property list, as for Cocos2d",
    rb"(?i)\s*<(!DOCTYPE )?html": "a web page",
    rb"[^<]{0,9}(<[?!][^>]*>\s*)*<svg": "an SVG drawing that is not named .svg",
}


def refuse_foreign(data: bytes, advice: str) -> None:
    """Raises `MultiplaneError` if the bytes begin as one of these formats, or are none at all."""
    if not data:
        raise MultiplaneError("the file is empty")
    if data.startswith(b"version https://git-lfs"):
        raise MultiplaneError("this is a Git LFS pointer; fetch the file with `git lfs pull`")
    for signature, name in _FORMATS.items():
        if re.match(signature, data[:SIGNATURE_BYTES], re.DOTALL):
            raise MultiplaneError(f"this is {name}, which is not read; {advice}")
