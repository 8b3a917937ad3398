import numpy as np
import soundfile

SENTENCE = "Each point joins the centre that lies nearest to it."


def seconds_of_sound(path):
    """How long a browser-ready WAV is audibly speaking, pauses left out."""
    info = soundfile.info(path)
    assert (info.format, info.subtype) == ("WAV", "PCM_16")
    samples, rate = soundfile.read(path)
    window = rate // 50
    peaks = np.abs(samples[: len(samples) // window * window]).reshape(-1, window).max(axis=1)
    return (peaks > 0.02).sum() / 50
