/* A real context without a window. Its argument is `gl` or `es`. */
#include "driver.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#define CALL(type, name) ((PFNGL##type##PROC)eglGetProcAddress("gl" #name))

enum {
    SIDE = 256
};

static void attach(GLuint program, GLenum kind, bool is_es, const char *body)
{
    const char *parts[] = {is_es ? "#version 300 es\nprecision highp float;" : "#version 330\n",
                           body};
    GLuint shader = CALL(CREATESHADER, CreateShader)(kind);
    CALL(SHADERSOURCE, ShaderSource)(shader, 2, parts, NULL);
    CALL(COMPILESHADER, CompileShader)(shader);
    CALL(ATTACHSHADER, AttachShader)(program, shader);
}

static void prepare_triangle(bool is_es)
{
    GLuint program = CALL(CREATEPROGRAM, CreateProgram)(), array;
    attach(program, GL_VERTEX_SHADER, is_es,
           "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1,"
           "                                 gl_VertexID == 2 ? 3 : -1, 0, 1); }");
    attach(program, GL_FRAGMENT_SHADER, is_es,
           "out vec4 color; void main() { color = sin(gl_FragCoord); }");
    CALL(LINKPROGRAM, LinkProgram)(program);
    CALL(USEPROGRAM, UseProgram)(program);
    CALL(GENVERTEXARRAYS, GenVertexArrays)(1, &array);
    CALL(BINDVERTEXARRAY, BindVertexArray)(array);
    CALL(ENABLE, Enable)(GL_BLEND);
    CALL(BLENDFUNC, BlendFunc)(GL_ONE, GL_ONE);
}

zc_gl_loader driver_open(int argc, char **argv)
{
    bool is_es = argc > 1 && strcmp(argv[1], "es") == 0;
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                             is_es ? EGL_OPENGL_ES3_BIT : EGL_OPENGL_BIT, EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, SIDE, EGL_HEIGHT, SIDE, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION,
                              is_es ? 0 : 3, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLConfig config;
    EGLint count;
    if (!eglInitialize(display, NULL, NULL) ||
        !eglBindAPI(is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API) ||
        !eglChooseConfig(display, wanted, &config, 1, &count) || !count)
        return NULL;
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    if (!eglMakeCurrent(display, surface, surface,
                        eglCreateContext(display, config, NULL, version)))
        return NULL;
    prepare_triangle(is_es);
    return eglGetProcAddress;
}

/* Answers with the error that OpenGL has, if any. */
long long driver_command(const char *command, long long number)
{
    if (strcmp(command, "work") == 0) {
        CALL(DRAWARRAYSINSTANCED, DrawArraysInstanced)(GL_TRIANGLES, 0, 3, (GLsizei)number);
        /* Mesa's renderer works tile by tile, so the stages of one batch would overlap. */
        CALL(FLUSH, Flush)();
    } else if (strcmp(command, "bind") == 0) {
        GLuint buffer;
        CALL(GENBUFFERS, GenBuffers)(1, &buffer);
        CALL(BINDBUFFER, BindBuffer)(GL_QUERY_BUFFER, buffer);
    } else {
        CALL(FINISH, Finish)();
    }
    return CALL(GETERROR, GetError)();
}
