// The page starts only SDL's video, and draws with WebGL. SDL's core still refers to its sound,
// joysticks and software drawing, which would add to the first load. These take their place.

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {

// SDL's way to say that something failed is -1, or a null pointer.
int __wrap_SDL_AudioInit(const char* /*driver*/) {
    return -1;
}
int __wrap_SDL_JoystickInit() {
    return -1;
}
int __wrap_SDL_GameControllerInit() {
    return -1;
}
int __wrap_SDL_CalculateBlit(void* /*surface*/) {
    return -1;
}
int __wrap_SDL_RLESurface(void* /*surface*/) {
    return -1;
}
void* __wrap_SDL_GameControllerOpen(int /*index*/) {
    return nullptr;
}
void* __wrap_SDL_CreateRenderer(void* /*window*/, int /*index*/, unsigned /*flags*/) {
    return nullptr;
}
int __wrap_SDL_IsGameController(int /*index*/) {
    return 0;
}

// So there is never anything for these to do.
void __wrap_SDL_AudioQuit() {}
void __wrap_SDL_JoystickQuit() {}
void __wrap_SDL_JoystickUpdate() {}
void __wrap_SDL_GameControllerQuit() {}
void __wrap_SDL_GameControllerClose(void* /*controller*/) {}
void __wrap_SDL_UnRLESurface(void* /*surface*/, int /*recode*/) {}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
