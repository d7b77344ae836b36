// The settings that a build passes as macros. Each is ON, OFF, 1 or 0, and ON unless it is given.
#pragma once

#ifndef KBUDGET_AS_CUDA
#define KBUDGET_AS_CUDA 1
#endif
#ifndef KBUDGET_GPU_AWARE_MPI
#define KBUDGET_GPU_AWARE_MPI 1
#endif

#define KBUDGET_SWITCH_ON() 1
#define KBUDGET_SWITCH_1() 1
#define KBUDGET_SWITCH_OFF() 0
#define KBUDGET_SWITCH_0() 0
#define KBUDGET_SWITCH(value) KBUDGET_SWITCH_##value()
/// 1 or 0. Any other value of the setting does not compile.
#define KBUDGET_IS_ON(setting) KBUDGET_SWITCH(setting)
