ndtune_add_folders(base space table measure data expression problem search opencl remote runner exchange capture layer embed session cli)
if(NDTUNE_GUI)
    ndtune_add_folders(qt)
endif()
