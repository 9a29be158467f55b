"""What is heard: a world's voices, their mix, and the audio device."""

from render.sound.mixer import Voice, Voices, mix
from render.sound.sounds import PlayingSound, Sounds, sound_problems, voices_of
from render.sound.speaker import Speaker

__all__ = [
    "PlayingSound",
    "Sounds",
    "Speaker",
    "Voice",
    "Voices",
    "mix",
    "sound_problems",
    "voices_of",
]
