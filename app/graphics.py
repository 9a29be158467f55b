"""What Qt must be told before the application exists."""

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QSurfaceFormat


def prepare_opengl() -> None:
    surface = QSurfaceFormat()
    surface.setVersion(3, 3)
    surface.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
    surface.setStencilBufferSize(8)
    QSurfaceFormat.setDefaultFormat(surface)
    # Without it, floating a dock can destroy the viewport's context.
    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
