// Undoes enter_dual_view.hpp.
#pragma once

#undef h_view
#undef modified_flags
#undef create_mirror_view
