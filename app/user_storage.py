"""Where the user's settings and data are kept. `MULTIPLANE_HOME` names one folder for both."""

import os
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QSettings, QStandardPaths


def user_settings() -> QSettings:
    if home := os.environ.get("MULTIPLANE_HOME"):
        return QSettings(str(Path(home, "settings.ini")), QSettings.Format.IniFormat)
    return QSettings("Multiplane", "Multiplane")


def data_folder() -> Path:
    QCoreApplication.setApplicationName("Multiplane")  # the folder is named after it
    location = QStandardPaths.StandardLocation.AppLocalDataLocation
    return Path(os.environ.get("MULTIPLANE_HOME") or QStandardPaths.writableLocation(location))
